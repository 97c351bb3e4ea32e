"""The assumptions and theorems of [BS], with their real constants, above the true values."""

from ...model.view import Topic
from .assumptions import CHECKLIST, CONTROL
from .bounds import BALANCE, BOUND, VARIANCE
from .exponents import EXPONENTS
from .validation import VALIDATION

TOPIC = Topic(
    "theorems",
    "Theorems",
    "Check the assumptions, and see the bounds with their real constants.",
    (CHECKLIST, EXPONENTS, CONTROL, VARIANCE, BALANCE, BOUND, VALIDATION),
)
