"""Seeded experiments that yield their results as they go."""
