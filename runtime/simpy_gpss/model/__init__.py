"""A model: one facade, and the parts that it holds."""
