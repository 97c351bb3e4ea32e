"""Tables are shared between equal owners, and their number is bounded."""

import gc
import random
import weakref

import numpy as np

import core
from core.integrals import derived_tables
from core.integrals.derived_tables import BUDGET_MEGABYTES, clear_tables, derived_table, tables_of


def new_kind_of_table(keep):
    return derived_table(keep=keep)(lambda owner, size=1: np.zeros(size))


def test_equal_distributions_share_their_tables():
    table = new_kind_of_table(keep=3)
    first = table(core.MarginDistribution(alpha=2))
    assert table(core.MarginDistribution(alpha=2.0)) is first
    assert table(core.MarginDistribution(alpha=3)) is not first
    assert len(table(core.MarginDistribution(alpha=2), 5)) == 5


def test_the_least_recently_used_table_of_a_kind_is_freed():
    large, small = new_kind_of_table(keep=2), new_kind_of_table(keep=1)
    of_other_kind = small("b")
    kept, dropped = weakref.ref(large("a")), weakref.ref(large("b"))
    large("a")
    large("c")
    assert kept() is large("a")
    assert dropped() is None
    assert small("b") is of_other_kind


def test_a_table_is_freed_before_the_one_that_replaces_it_is_built():
    built, alive_at_each_build = [], []

    @derived_table(keep=2)
    def table(owner):
        alive_at_each_build.append(sum(one() is not None for one in built))
        result = np.zeros(1)
        built.append(weakref.ref(result))
        return result

    for owner in "abcd":
        table(owner)
    assert alive_at_each_build == [0, 1, 1, 1]


def test_large_tables_of_all_kinds_share_a_budget_as_one_list_by_last_use_would(monkeypatch):
    monkeypatch.setattr(derived_tables, "_megabytes", {})
    sizes = {"small": 0, "medium": 9, "large": 23}
    kinds = {
        name: derived_table(keep=100, megabytes=size)(lambda owner: np.zeros(1))
        for name, size in sizes.items()
    }
    rng, tables, by_last_use = random.Random(0), {}, []
    for _ in range(300):
        used = kind, owner = rng.choice(list(kinds)), rng.randrange(5)
        tables[used] = weakref.ref(kinds[kind](owner))
        by_last_use = [one for one in by_last_use if one != used] + [used]
        while sum(sizes[kind] for kind, _ in by_last_use) > BUDGET_MEGABYTES:
            by_last_use.remove(next(one for one in by_last_use if sizes[one[0]]))
        assert {one for one, table in tables.items() if table() is not None} == set(by_last_use)


def test_an_owner_is_freed_with_its_last_table():
    table = new_kind_of_table(keep=1)
    P = core.MarginDistribution(alpha=1.2345)
    table(P)
    assert len(tables_of(P)) == 1
    owner = weakref.ref(P)
    del P
    table("another owner")
    gc.collect()
    assert owner() is None


def test_clearing_drops_every_table():
    table = new_kind_of_table(keep=1)
    first = table("a")
    clear_tables()
    assert table("a") is not first


def test_a_table_that_is_built_from_another_joins_it():
    inner = new_kind_of_table(keep=1)
    outer = derived_table(keep=1)(lambda owner: inner(owner) + 1)
    assert outer("nested") is outer("nested")
    assert len(tables_of("nested")) == 2
