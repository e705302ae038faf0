"""The clock, the chains, transactions and their blocks. It knows nothing of SimPy.

Each module with a `.pxd` is compiled where a compiler is at hand, and runs as it is elsewhere.
"""
