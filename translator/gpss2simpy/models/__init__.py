"""A model's Python file, as its owner has left it."""
