"""Uploaded tables: stored once, typed, and never changed."""
