"""What every part shares: errors, limits, dialects, arithmetic and strings."""
