"""Numerical integration of distributions over rectangles, level curves and balls.

Nothing here imports `core.distributions`. What an integrator needs from a boundary or from a
distribution is written down in `protocols`. The equations are in docs/methods.md.

Three integrals over a set A recur:

- the mass, P_X(A);
- a₊(A), the integral of |2η − 1| dP_X over the part of A where η > ½. It is the excess risk of
  predicting −1 on A;
- a₋(A), the same over the part where η < ½. It is the excess risk of predicting +1 on A.

"The square" is [−1, 1]², and "the signal" is 2η − 1.
"""
