"""From the text of operands to trees."""
