"""The limits on what a user may ask for. `core`, used directly, allows more."""

MAX_N = 200_000
MAX_D = 10
MAX_P = 1000
MAX_UPLOAD_MB = 20
MAX_TABLE_VALUES = 2_000_000
"""Rows × features of a user's table. One fit then takes a few seconds."""

MAX_NOISE_REGIONS = 6
MAX_SPLINE_POINTS = 12
MAX_FORMULA_LENGTH = 1000
SMALLEST_S = 0.02
