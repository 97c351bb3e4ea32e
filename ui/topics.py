"""Every page, in the order of the menu, and every control that their views declare."""

from . import controls
from .control_types import Control
from .view import Topic
from .views import curves, histogram, margins, near_far, rates, theorems, trees, variables

HOME = Topic("", "Margin Lab", "", (histogram.OVERVIEW,))

LESSONS = Topic("lessons", "Lessons", "Start here: predict, then see. Five minutes each.")
OWN_DATA = Topic("your_data", "Your data", "Fit both rules to a table of your own.")
GLOSSARY = Topic("glossary", "Glossary", "Every symbol, in plain words and in each paper.")

TOPICS = (
    HOME,
    LESSONS,
    *(
        one.TOPIC
        for one in (margins, histogram, near_far, trees, rates, theorems, curves, variables)
    ),
    OWN_DATA,
    GLOSSARY,
)

_DECLARED = (
    *controls.SHARED,
    *(control for shape in controls.SHAPES.values() for control in shape),
    *(one for topic in TOPICS for view in topic.views for one in (*view.controls, *view.more)),
)
CONTROLS: dict[str, Control] = {control.name: control for control in _DECLARED}
DEFAULTS = {name: control.default for name, control in CONTROLS.items()}
