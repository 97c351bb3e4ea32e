"""Every view, and settings at which to try it."""

import itertools
from functools import cache

import pandas as pd
import pytest

from margin_lab.frames.frame_key import Order
from margin_lab.model.control_types import Choice, Ladder, Number, Seed, Several
from margin_lab.model.controls import NOISE
from margin_lab.views import catalogue

ADDRESSES = {
    f"{topic.slug or 'home'}-{view.key}": f"/{topic.slug}?view={view.key}"
    for topic in catalogue.TOPICS
    for view in topic.views
}
every_view = pytest.mark.parametrize("address", ADDRESSES.values(), ids=ADDRESSES)


def order_of(address, draft=None):
    topic, link = catalogue.follow(address)
    assert not link.notices
    return Order.of(topic, link, draft)


def first_chunks(study):
    return pd.concat(itertools.islice(study, 2), ignore_index=True)


def rows_of(order):
    """The first rows of a view's study; None if it has none, or declines."""
    if not order.is_study or "unavailable" in order.frame():
        return None
    return first_chunks(order.study())


@cache
def report_of(address):
    order = order_of(address)
    return order.reports(rows_of(order))[-1]


def random_query(view, rng):
    def value(control):
        match control:
            case Number(low=low, high=high, rungs=rungs):
                return rng.choice([low, high, rng.choice(rungs), rng.choice(rungs)])
            case Ladder(rungs=rungs):
                return rng.choice(rungs[: 2 * len(rungs) // 3])
            case Choice(options=options):
                return rng.choice([key for key in options if key != "formula"])
            case Several(options=options):
                return tuple(key for key in options if rng.random() < 0.6)
            case Seed():
                return rng.randrange(Seed.COUNT)
        return control.default

    chosen = {one.name: one.spell(value(one)) for one in view.carried}
    regions = [NOISE.build([value(part) for part in NOISE.parts]) for _ in range(rng.randrange(3))]
    chosen |= {"noise": NOISE.spell(regions), "penalty": rng.choice(["cv", "0", "0.01", "1"])}
    return "&".join(f"{name}={text}" for name, text in chosen.items())
