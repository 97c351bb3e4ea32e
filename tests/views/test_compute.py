"""The shared cache."""

from cachetools import LRUCache

from ui import compute
from ui.topics import DEFAULTS
from ui.views import histogram


def test_a_step_is_redone_only_when_what_it_reads_changes():
    first = compute.compute(histogram.CELLS, DEFAULTS)
    other_s = compute.compute(histogram.CELLS, DEFAULTS | {"s": 0.31})
    other_seed = compute.compute(histogram.CELLS, DEFAULTS | {"seed": 7})
    assert other_s.X is first.X
    assert other_s.rule.s == 0.31
    assert other_seed.curve is first.curve
    assert other_seed.report.excess_risk != first.report.excess_risk


def test_the_cache_is_bounded_by_the_bytes_of_its_arrays(monkeypatch):
    small = LRUCache(5_000_000, compute._cache.getsizeof)
    monkeypatch.setattr(compute, "_cache", small)
    for seed in range(12):
        compute.compute(histogram.OVERVIEW, DEFAULTS | {"seed": seed, "n": 50_000})
    samples = [made["X"].nbytes + made["y"].nbytes for made, _ in small.values() if "X" in made]
    assert 2_000_000 < sum(samples) <= 5_000_000
