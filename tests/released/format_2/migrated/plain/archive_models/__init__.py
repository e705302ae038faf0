"""One module for each GPSS deck."""
