"""The plain output: SimPy's own processes, timeouts and requests."""
