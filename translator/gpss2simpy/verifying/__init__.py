"""Holding a run against the report that the old simulator printed."""
