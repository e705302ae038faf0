"""Folders, encodings, data streams, pictures and the progress bar."""
