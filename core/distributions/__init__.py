"""Distributions whose η is known, so that true risks can be computed.

`base`, `planar` and `boundary` are the contracts that a user's own classes implement. The built-in
families implement the same ones: `margin`, `custom`, `designs` and `slalom`.
"""
