"""Greedy and optimal trees, and their pruning."""
