"""From jumps to `if`, `while` and methods."""
