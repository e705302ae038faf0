"""The kernel inside SimPy. Only this package uses SimPy's private names."""
