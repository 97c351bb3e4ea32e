"""Guarantees side by side, and the floor under them all."""

from ...model.view import Topic
from .floor import FLOOR
from .ranking import RANKING
from .winners import WINNERS

TOPIC = Topic(
    slug="rates",
    title="Rates",
    blurb="Which rule has the best guarantee, and can it be beaten?",
    views=(RANKING, WINNERS, FLOOR),
)
