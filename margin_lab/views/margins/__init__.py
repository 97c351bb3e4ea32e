"""The distribution itself, and the exponents of its margin conditions."""

from ...model.view import Topic
from .eta import ETA
from .exponents import EXPONENTS

TOPIC = Topic(
    slug="margins",
    title="Margins",
    blurb="Shape η, add regions of noise, and measure the exponents α, β and q.",
    views=(ETA, EXPONENTS),
)
