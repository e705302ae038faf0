"""What GPSS consists of: tables that checking, emission and the reference page all read."""
