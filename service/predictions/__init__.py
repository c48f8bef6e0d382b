"""Scoring rows that arrive as JSON, as a file, or as Open Inference Protocol tensors."""
