"""Each paper's assumptions, checked against a distribution."""

import pandas as pd

from ..distributions.margin import MarginDistribution, as_margin_distribution
from ..theory.assumptions import ASSUMPTIONS


def check_assumptions(P: MarginDistribution) -> pd.DataFrame:
    """Check which assumptions of [BS] and [GM] a distribution meets, and where it fails them.

    Parameters
    ----------
    P : a distribution of the margin family.

    Returns
    -------
    A DataFrame with a row for each assumption, and these columns.

    key, name, source, plain_name : the assumption, by its key, the paper's name and plain words.
    holds, detail : whether ``P`` meets it, and a sentence that says more.
    fails_on_boundary : whether it fails along the decision boundary.
    fails_at : the single points (x₁, x₂) at which it fails.
    by_construction : whether every `MarginDistribution` meets it.
    """
    P = as_margin_distribution(P, needed_by="check_assumptions")
    rows = []
    for assumption in ASSUMPTIONS.values():
        verdict = assumption.check(P)
        rows.append(
            {
                "key": assumption.key,
                "name": assumption.name,
                "source": assumption.source,
                "holds": verdict.holds,
                "detail": verdict.detail,
                "fails_on_boundary": verdict.fails_on_boundary,
                "fails_at": verdict.fails_at,
                "plain_name": assumption.plain,
                "by_construction": assumption.by_construction,
            }
        )
    return pd.DataFrame(rows)
