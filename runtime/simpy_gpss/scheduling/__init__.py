"""The order of events: the clock, and the chains on which transactions wait."""
