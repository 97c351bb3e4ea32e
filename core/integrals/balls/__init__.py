"""The mass and the mean label of balls about many quadrature nodes.

For a ball B, cut to the cube, the *mass* is P_X(B), the *signed mass* is the integral of 2η − 1
over B with respect to P_X, and the *mean label* is the signed mass divided by the mass.

Three classes answer the same two questions, `at_radius` and `with_mass`:

- `direct.DirectBalls` reads each ball from the summed-area table of `table`.
- `interpolated.InterpolatedBalls` interpolates between balls that were read on a grid of radii.
- `mixture.MixtureBalls` builds a Euclidean ball at d > 2 from its two-dimensional sections.

docs/methods.md gives the equations.
"""
