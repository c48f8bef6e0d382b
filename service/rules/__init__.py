"""What a tree asks of a row on the way to each node, as data and in words."""
