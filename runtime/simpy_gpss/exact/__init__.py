"""A model on the kernel, with one statement for each block."""
