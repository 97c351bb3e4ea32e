"""Lattice rules for ∫ f·(2η − 1) dP_X over the square, where f lives near the decision boundary.

`level_lattice` follows the level curves of a known boundary, and `scan_lines` serves where the
boundary is known only as the zeros of 2η − 1. Both give `nodes.Nodes`, which estimate their own
error. Both place them by a `node_density.NodeDensity`, which can be adapted to an integrand.

docs/methods.md gives the equations.
"""
