"""The one grower, for CART, ID3 and C4.5."""
