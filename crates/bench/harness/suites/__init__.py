"""One module for each suite: what it measures, and its tables."""
