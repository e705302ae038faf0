"""The exact output: one statement for each block, which runs on the kernel."""
