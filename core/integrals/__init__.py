"""How distributions are integrated."""
