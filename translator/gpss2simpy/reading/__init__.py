"""From bytes to statements: decoding, lines, fields and comments."""
