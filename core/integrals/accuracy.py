"""The accuracy levels of `PlanarDistribution.integrals`. An integrator divides its tolerances by
the level, so a higher level is more accurate and slower.

Pass the level by position, since a user's subclass may give the parameter another name.
"""

SUM_ACCURACY = 1.0
"""For many rectangles of which only sums are reported, so that their errors partly cancel."""

PER_RECTANGLE_ACCURACY = 3.0
"""For rectangles that are reported one by one, each of which must be right to 0.5%."""

DRAFT_ACCURACY = 1 / 12
"""For comparing candidates in a search. The results may be wrong by a few per cent."""
