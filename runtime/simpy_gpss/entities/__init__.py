"""GPSS's entities as both kinds of model have them: their SNAs, statistics and rows.

How transactions wait at them is the business of `kernel` and of `plain`.
"""
