"""Margin Lab: distributions with known risks, and the rules that learn them."""
