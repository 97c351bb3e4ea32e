"""Variable selection, as in [GM]."""

from ...model.view import Topic
from .bridge import BRIDGE
from .counting import COUNTING
from .designs import DESIGNS
from .figure3 import FIGURE3
from .greedy import GREEDY
from .oracle import ORACLE
from .penalties import PENALTIES

TOPIC = Topic(
    slug="variables",
    title="Variables",
    blurb="What a tree pays for irrelevant variables.",
    views=(DESIGNS, FIGURE3, BRIDGE, PENALTIES, COUNTING, ORACLE, GREEDY),
)
