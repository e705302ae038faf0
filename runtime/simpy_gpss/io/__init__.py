"""Folders, encodings, data streams and the progress bar."""
