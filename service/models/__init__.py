"""What one job made: the grown tree, its path and its variants."""
