"""From a checked program to Python text."""

from . import control, procedures  # noqa: F401  they register their emitters
