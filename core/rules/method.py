"""A way to learn from a sample, as studies take it."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
from sklearn.base import clone

from .. import _checks
from .._errors import InputError
from ..distributions.base import Distribution
from ..theory.rates import RATES
from .fitted import is_built_in
from .tree.pruned import PrunedTree


def _runs_anywhere(P: Distribution) -> str:
    return ""


@dataclass(frozen=True)
class Method:
    """An entrant for `race` and `decision_regions`. `METHODS` holds the built-in ones.

    - ``key`` stands in the ``method`` column of the rows, and ``name`` in charts.
    - ``factory(P, n)`` returns the estimator for n points from P: anything with ``fit(X, y)`` and
      ``predict(X)``, where labels are ±1.
    - ``largest_n``: studies leave the method out at larger sizes. None sets no limit.
    - ``why_not(P)`` says why the method cannot run on P, or returns "" if it can.
    - ``guarantee`` is a key of `guarantees`, or None. A guarantee is proved for its theorem's own
      tuning, which need not be the factory's.
    - ``tuning`` says in a sentence how the method sets its parameters.
    - ``colour`` is written "#rrggbb". With None, a chart picks one that no built-in method has.

    >>> from core import HistogramRule, MarginDistribution
    >>> coarse = Method("coarse", "Coarse histogram", lambda P, n: HistogramRule(n ** -0.25))
    >>> coarse.fit(MarginDistribution(), n=16, seed=0).s
    0.5
    """

    key: str
    name: str
    factory: Callable[[Any, int], Any]
    _: KW_ONLY
    largest_n: int | None = None
    why_not: Callable[[Any], str] = _runs_anywhere
    guarantee: str | None = None
    tuning: str = ""
    colour: str | None = None

    def __post_init__(self) -> None:
        for text in (self.key, self.name):
            if not isinstance(text, str) or not text.strip():
                raise InputError(f"A method's key and name must be text, not blank; got {text!r}.")
        for hook, call in ((self.factory, "factory(P, n)"), (self.why_not, "why_not(P)")):
            if not callable(hook) or isinstance(hook, type):
                raise InputError(f"{call} must be a function; got {hook!r}.")
        if self.largest_n is not None:
            object.__setattr__(self, "largest_n", _checks.integer("largest_n", self.largest_n, 1))
        _checks.one_of("guarantee", self.guarantee, [None, *RATES])
        if self.colour is not None and not re.fullmatch("#[0-9a-fA-F]{6}", str(self.colour)):
            raise InputError(f"colour must be None or written '#rrggbb'; got {self.colour!r}.")

    def reaches(self, n: int) -> bool:
        """Whether studies run the method on n points."""
        return self.largest_n is None or n <= self.largest_n

    def fit(self, P: Distribution, n: int, seed: int) -> Any:
        """A copy of the factory's estimator, fitted on ``P.sample(n, seed)``.

        Each ``random_state`` that is None, also inside a pipeline or a splitter, is set from the
        seed. An estimator that refuses a sample of one class is taken to predict that class.
        """
        estimator = copy_of(self.factory(P, n), f"The factory of {self.key!r} must return")
        X, y = P.sample(n, seed)
        rng = np.random.default_rng([seed, n])
        for part in _unseeded(estimator):
            part.random_state = int(rng.integers(2**31))
        with blamed(self, estimator, n, seed):
            try:
                estimator.fit(X, y)
            except ValueError:
                if np.ptp(y) > 0 or is_built_in(estimator):  # Ours all take one class.
                    raise
                return PrunedTree(0).fit(X, y)
        return estimator


@contextmanager
def blamed(method: Method, estimator: Any, n: int, seed: int) -> Iterator[None]:
    """Name the method and the sample in any exception.

    Other libraries' estimators refuse with a ValueError, which becomes an InputError. From one of
    ours it is a fault, and keeps its class.
    """
    try:
        yield
    except Exception as error:
        failure = f"The method {method.key!r} failed on P.sample({n}, {seed})"
        if isinstance(error, InputError if is_built_in(estimator) else ValueError):
            raise InputError(f"{failure}: {error}") from error
        error.add_note(f"{failure}.")
        raise


def copy_of(estimator: Any, demand: str) -> Any:
    """An unfitted copy, so that the caller's own estimator is never changed."""
    if isinstance(estimator, type):
        raise InputError(f"{demand} an estimator, not its class: write {estimator.__name__}().")
    if not (hasattr(estimator, "fit") and hasattr(estimator, "predict")):
        raise InputError(f"{demand} an estimator with fit and predict; got {estimator!r}.")
    return clone(estimator, safe=False)


def _unseeded(thing: Any) -> Iterator[Any]:
    """The estimator and those of its parameters, at any depth, whose ``random_state`` is None."""
    if isinstance(thing, type):
        return
    if getattr(thing, "random_state", 0) is None:
        yield thing
    parts = thing.get_params(deep=False) if hasattr(thing, "get_params") else thing
    if isinstance(parts, Mapping | list | tuple):
        for part in parts.values() if isinstance(parts, Mapping) else parts:
            yield from _unseeded(part)
