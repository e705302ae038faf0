"""What PLUS procedures and GPSS/H's control language can ask for."""
