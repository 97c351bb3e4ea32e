"""Our own lessons, and the reports behind them."""

from margin_lab.frames.lesson_pictures import LinkedView
from margin_lab.lessons import library
from margin_lab.views import catalogue

LESSONS = {lesson.key: lesson for lesson in library.current().lessons}


def report(address, **changes):
    """A study is run whole."""
    return LinkedView.at(address, changes).report


def scenes(key):
    """The reports that a lesson's numbers come from, before and after."""
    return report(LESSONS[key].before[-1]), after(key)


def after(key, **changes):
    return report(LESSONS[key].after[-1], **changes)


def along(key, name, *, every):
    """The reports after the answer, from one end of a slider to the other."""
    grid = catalogue.CONTROLS[name].grid
    return [after(key, **{name: value}) for value in sorted({*grid[::every], grid[-1]})]


def right_choice(key):
    return LESSONS[key].choices[LESSONS[key].answer]
