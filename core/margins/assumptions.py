"""Each paper's assumptions, checked against a distribution."""

import pandas as pd

from ..distributions.margin import MarginDistribution, check_declared
from ..theory.assumptions import ASSUMPTIONS


def check_assumptions(P: MarginDistribution) -> pd.DataFrame:
    """One row for each assumption of [BS] and [GM]: whether ``P`` meets it, and where it fails.

    Columns: key, name, source, holds, detail, fails_on_boundary (it fails along the boundary),
    fails_at (the points where it fails), plain_name, and by_construction (every
    MarginDistribution meets it).
    """
    check_declared(P, "check_assumptions")
    verdicts = [(one, one.check(P)) for one in ASSUMPTIONS.values()]
    return pd.DataFrame(
        {
            "key": one.key,
            "name": one.name,
            "source": one.source,
            "holds": verdict.holds,
            "detail": verdict.detail,
            "fails_on_boundary": verdict.fails_on_boundary,
            "fails_at": verdict.fails_at,
            "plain_name": one.plain,
            "by_construction": one.by_construction,
        }
        for one, verdict in verdicts
    )
