"""Python as a small tree of statements, and as formatted text. It knows no GPSS."""
