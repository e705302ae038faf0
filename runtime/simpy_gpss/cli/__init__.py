"""What `python model.py` needs."""
