"""From a checked program to Python text."""
