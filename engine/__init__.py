"""Grows, prunes and applies decision trees. It knows arrays and trees, and nothing of the service."""

from engine.tree import SHARED, UNSEEN, Splits, Tree

__all__ = ["SHARED", "UNSEEN", "Splits", "Tree"]
