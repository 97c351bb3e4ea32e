import pytest

from core.distributions.counts import cell_centres, label_counts
from core.rules.grid_sample import GridSample


@pytest.fixture(scope="session")
def draw():
    """draw(P, n, cells, seed) gives a `GridSample`."""

    def draw(P, n, cells, seed=0):
        positives, negatives = label_counts(P, n, cells, seed)
        return GridSample(positives=positives, negatives=negatives, centres=cell_centres(cells))

    return draw
