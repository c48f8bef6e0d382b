"""Stable names, each pinned to one tree of one model."""
