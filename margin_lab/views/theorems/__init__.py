"""What the theorems of [BS] assume, and the histogram of Theorem 3.7, which picks its own s."""

from ...model.view import Topic
from .assumptions import CHECKLIST
from .validation import VALIDATION

TOPIC = Topic(
    slug="theorems",
    title="Theorems",
    blurb="Check the assumptions, and let the histogram choose its own s.",
    views=(CHECKLIST, VALIDATION),
)
