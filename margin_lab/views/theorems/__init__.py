"""The assumptions and theorems of [BS], with their real constants, above the true values."""

from ...model.view import Topic
from .assumptions import CHECKLIST
from .bounds import BOUND
from .control import CONTROL
from .exponents import EXPONENTS
from .terms import NEAR_PLUS_FAR
from .validation import VALIDATION
from .variance import VARIANCE

TOPIC = Topic(
    slug="theorems",
    title="Theorems",
    blurb="Check the assumptions, and see the bounds with their real constants.",
    views=(CHECKLIST, EXPONENTS, CONTROL, VARIANCE, NEAR_PLUS_FAR, BOUND, VALIDATION),
)
