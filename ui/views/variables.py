"""Variable selection, as in [GM]."""

from ..view import Topic
from .trees import ERRORS

TOPIC = Topic("variables", "Variables", "What a tree pays for irrelevant variables.", (ERRORS,))
