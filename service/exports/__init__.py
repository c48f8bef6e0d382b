"""A served tree in other forms: to read, to draw, or to run in a database."""
