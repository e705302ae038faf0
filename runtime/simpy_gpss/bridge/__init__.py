"""The kernel inside SimPy: its clock, and transactions and entities as SimPy's own objects."""
