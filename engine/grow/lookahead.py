"""Looks two levels ahead."""

from engine.grow.grower import grow as grow_looking_ahead

__all__ = ["grow_looking_ahead"]
