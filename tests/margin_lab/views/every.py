"""Every view, and settings at which to try it."""

import itertools
from functools import cache

import pandas as pd
import pytest

from margin_lab.frames.frame_key import FrameKey
from margin_lab.model.control_types import Choice, GridNumber, Number, Seed, Several
from margin_lab.model.controls import NOISE
from margin_lab.views import catalogue

ADDRESSES = {
    f"{topic.slug or 'home'}-{view.key}": f"/{topic.slug}?view={view.key}"
    for topic in catalogue.TOPICS
    for view in topic.views
}
every_view = pytest.mark.parametrize("address", ADDRESSES.values(), ids=ADDRESSES)


def frame_key_of(address, draft=None):
    """The key of the frame at an address, which must be free of mistakes."""
    topic, link = catalogue.follow(address)
    assert not link.notices
    return FrameKey.of(topic, link, draft)


def first_chunks(study):
    return pd.concat(itertools.islice(study, 2), ignore_index=True)


def rows_of(frame_key):
    """The first rows of a view's study. None if it has none, or if the view is unavailable."""
    if not frame_key.is_study or "unavailable" in frame_key.frame():
        return None
    return first_chunks(frame_key.study())


@cache
def report_of(address):
    frame_key = frame_key_of(address)
    return frame_key.reports(rows_of(frame_key))[-1]


def random_query(view, rng):
    """A query with a random value for each of the view's controls, from a `random.Random`."""

    def value(control):
        match control:
            case Number(low=low, high=high, grid=grid):  # Half of the values are at an end.
                return rng.choice([low, high, rng.choice(grid), rng.choice(grid)])
            case GridNumber(grid=grid):  # The largest sizes would make the tests slow.
                return rng.choice(grid[: 2 * len(grid) // 3])
            case Choice(options=options):
                return rng.choice([key for key in options if key != "formula"])
            case Several(options=options):
                return tuple(key for key in options if rng.random() < 0.6)
            case Seed():
                return rng.randrange(Seed.COUNT)
        return control.default

    query = {control.name: control.spell(value(control)) for control in view.link_controls}
    regions = [NOISE.build([value(part) for part in NOISE.parts]) for _ in range(rng.randrange(3))]
    query |= {"noise": NOISE.spell(regions), "penalty": rng.choice(["cv", "0", "0.01", "1"])}
    return "&".join(f"{name}={text}" for name, text in query.items())
