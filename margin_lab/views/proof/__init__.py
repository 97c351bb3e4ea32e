"""The proof of [BS] in four steps: split the cells, bound a variance, balance r, balance s."""

from dataclasses import replace

from ...model.view import Topic
from .. import near_far
from .balance_r import BALANCE_R
from .balance_s import BALANCE_S
from .variance import VARIANCE

TOPIC = Topic(
    slug="proof",
    title="The proof",
    blurb="The histogram's rate in four steps, and the bound with its real constants.",
    views=(
        replace(near_far.SPLIT, title="Split the cells", own_page=near_far.TOPIC),
        VARIANCE,
        BALANCE_R,
        BALANCE_S,
    ),
    numbered=True,
)
