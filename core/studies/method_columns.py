"""The columns that describe a method in a study's rows, and that summaries carry along."""

import math
from typing import Any

from ..distributions.base import Distribution
from ..distributions.margin import as_margin_distribution
from ..rules.method import Method
from ..rules.methods import RULES
from ..theory.rates import RATES

METHOD_COLUMNS = ["name", "colour", "rate", "guarantee", "best_guarantee"]


def method_columns(P: Distribution, method: Method) -> dict[str, Any]:
    """The values of `METHOD_COLUMNS`, which `race` describes."""
    guarantee = best = math.nan
    # A dict of exponents goes by key, so a user's "svm" is held to the SVM's theorems too.
    key = method.guarantee or RULES.get(method.key, method).guarantee
    if key is not None and P.level_set is not None:
        member = as_margin_distribution(P)
        applying = {
            rate.key: rate.exponent(member)
            for rate in RATES.values()
            if rate.family == RATES[key].family and not rate.why_not(member)
        }
        guarantee = applying.get(method.guarantee or "", math.nan)
        best = max(applying.values(), default=0.0)
    return {
        "name": method.name,
        "colour": method.colour or "",
        "rate": method.guarantee or "",
        "guarantee": guarantee,
        "best_guarantee": best,
    }
