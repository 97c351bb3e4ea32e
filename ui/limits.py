"""Every limit of the dashboard. `core`, used directly, allows more."""

MAX_N = 200_000
MAX_D = 10
MAX_P = 1000
MAX_UPLOAD_MB = 20
MAX_TABLE_VALUES = 2_000_000
"""Rows × features of a user's table. One fit then takes a few seconds."""

MAX_NOISE_REGIONS = 6
SMALLEST_S = 0.02

MAX_SWEEP_N = 20_000
"""A sweep fits once for every frame."""

MAX_STUDY_SECONDS = 600
"""A study that runs this long is stopped, and keeps the rows that it has."""

STUDY_WORKERS = 2
"""Studies that run at once. Others wait in line."""

MAX_WAITING_STUDIES = 100

CACHE_BYTES = 64 * 2**20
