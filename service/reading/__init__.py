"""Turns files and JSON cells into typed columns: one path for training, validation and scoring."""
