"""Rates, bounds and penalties from the two papers."""
