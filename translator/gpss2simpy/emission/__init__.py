"""From a checked program to Python text."""

from . import control, procedures, world_commands  # noqa: F401  they register their emitters
