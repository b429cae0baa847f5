"""Share price outlooks."""
