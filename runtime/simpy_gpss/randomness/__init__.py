"""Random streams, and the distributions drawn from them."""
