"""Distributions whose η is known, so that risks can be computed."""
