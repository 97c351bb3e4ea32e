"""The record of a rule: its estimator, its learning curve and its guarantee."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import Any

import numpy as np
from sklearn.base import clone

from .. import _checks
from .._errors import InputError
from ..distributions.base import Distribution
from ..theory.rates import RATES
from .binary import BinaryClassifier
from .constant import ConstantClassifier
from .exact_curve import ExactCurve, check_function
from .simulated_curve import SimulatedCurve

Factory = Callable[[Any, int], Any]
"""From a distribution and a sample size to an estimator that is not yet fitted."""

SEED_LIMIT = 2**31
"""Seeds below this fit a signed 32-bit integer, which is all that some estimators take."""


def _runs_anywhere(P: Distribution) -> str:
    return ""


@dataclass(frozen=True)
class Method:
    """A learning rule, as `race`, `decision_regions` and the dashboard take it.

    `RULES` holds the built-in records, and `METHODS` those of them that have an estimator.

    Parameters
    ----------
    key : the method's identifier, which stands in the ``method`` column of a study's rows.
    name : its name in charts.
    factory : ``factory(P, n)`` returns the estimator for n points from P. That is anything with
        ``fit(X, y)`` and ``predict(X)``, where labels are ±1. It may be None only for a rule
        that has an ``exact_curve``.
    largest_n : studies leave the method out at larger sizes. None sets no limit.
    why_not : ``why_not(P)`` says why the estimator cannot run on P, or returns "" if it can.
    guarantee : a key of `guarantees`, or None. A guarantee is proved for its theorem's own
        tuning, which need not be the factory's.
    exact_curve : an `ExactCurve`, if the expected excess risk can be computed with no sampling.
    simulated_curve : a `SimulatedCurve`, if the rule can be tuned and fitted on label counts.
    tuning : a sentence on how the estimator sets its parameters.
    colour : written "#rrggbb". With None, a chart picks one that no built-in method has.
    position : `RULES` lists its records by rising position, and then by key.

    Examples
    --------
    >>> from core import HistogramRule, MarginDistribution
    >>> coarse = Method("coarse", "Coarse histogram", lambda P, n: HistogramRule(n ** -0.25))
    >>> coarse
    <Method 'coarse': Coarse histogram>
    >>> coarse.fit(MarginDistribution(), n=16, seed=0).s
    0.5
    """

    key: str
    name: str
    factory: Factory | None
    _: KW_ONLY
    largest_n: int | None = None
    why_not: Callable[[Any], str] = _runs_anywhere
    guarantee: str | None = None
    exact_curve: ExactCurve | None = None
    simulated_curve: SimulatedCurve | None = None
    tuning: str = ""
    colour: str | None = None
    position: float = 100

    def __post_init__(self) -> None:
        for text in (self.key, self.name):
            if not isinstance(text, str) or not text.strip():
                raise InputError(f"A method's key and name must be text, not blank; got {text!r}.")
        if not isinstance(self.exact_curve, ExactCurve | None):
            raise InputError(
                f"exact_curve must be None or a core.ExactCurve; got {self.exact_curve!r}."
            )
        if not isinstance(self.simulated_curve, SimulatedCurve | None):
            raise InputError(
                "simulated_curve must be None or a core.SimulatedCurve; "
                f"got {self.simulated_curve!r}."
            )
        if self.factory is not None or self.exact_curve is None:
            check_function("factory(P, n)", self.factory)
        check_function("why_not(P)", self.why_not)
        if self.largest_n is not None:
            largest_n = _checks.integer("largest_n", self.largest_n, low=1)
            object.__setattr__(self, "largest_n", largest_n)
        _checks.one_of("guarantee", self.guarantee, [None, *RATES])
        if self.colour is not None and not re.fullmatch("#[0-9a-fA-F]{6}", str(self.colour)):
            raise InputError(f"colour must be None or written '#rrggbb'; got {self.colour!r}.")
        _checks.number("position", self.position)

    def __repr__(self) -> str:
        facts = [self.name]
        if self.factory is None:
            facts.append("no estimator")
        if self.largest_n is not None:
            facts.append(f"up to n = {self.largest_n:,}")
        if self.exact_curve is not None:
            facts.append("exact curve")
        if self.simulated_curve is not None:
            facts.append("simulated curve")
        if self.guarantee is not None:
            facts.append(f"guarantee {self.guarantee!r}")
        return f"<Method {self.key!r}: {', '.join(facts)}>"

    def reaches(self, n: int) -> bool:
        """Whether studies run the method on n points."""
        return self.largest_n is None or n <= self.largest_n

    def fit(self, P: Distribution, n: int, seed: int) -> Any:
        """Return a copy of the factory's estimator, fitted on ``P.sample(n, seed)``.

        Each ``random_state`` that is None, also inside a pipeline or a splitter, is set from the
        seed. If the sample has one class and the estimator refuses it, the result is a classifier
        that always predicts that class.
        """
        n = _checks.integer("n", n, low=1)
        seed = _checks.integer("seed", seed, low=0)
        estimator = unfitted_copy(
            factory_of(self)(P, n), requirement=f"The factory of {self.key!r} must return"
        )
        X, y = P.sample(n, seed)
        seed_parts(estimator, np.random.default_rng([seed, n]))
        with failure_context(self, estimator, n, seed):
            try:
                estimator.fit(X, y)
            except ValueError:
                has_both_classes = np.ptp(y) > 0
                # The built-in classifiers all accept one class, so their error is a real one.
                if has_both_classes or isinstance(estimator, BinaryClassifier):
                    raise
                return ConstantClassifier().fit(X, y)
        return estimator


def factory_of(method: Method) -> Factory:
    """The method's factory. Refuses a rule that has only a learning curve."""
    if method.factory is None:
        raise InputError(
            f"The rule {method.key!r} has an exact learning curve, and no estimator to fit. "
            "Pass its key to exact_learning_curve."
        )
    return method.factory


def fixed_factory(estimator: Any) -> Factory:
    """The factory of an estimator whose parameters depend on neither P nor n. It can be pickled."""
    return partial(_return_estimator, estimator)


def _return_estimator(estimator: Any, P: Distribution, n: int) -> Any:
    return estimator


@contextmanager
def failure_context(method: Method, estimator: Any, n: int, seed: int) -> Iterator[None]:
    """Add the method's key and the sample to any exception that is raised in the block.

    Other libraries' estimators refuse bad input with a ValueError, so that becomes an InputError.
    A plain ValueError from a built-in classifier is a bug, and keeps its class.
    """
    try:
        yield
    except Exception as error:
        failure = f"The method {method.key!r} failed on P.sample({n}, {seed})"
        bad_input = InputError if isinstance(estimator, BinaryClassifier) else ValueError
        if isinstance(error, bad_input):
            raise InputError(f"{failure}: {error}") from error
        error.add_note(f"{failure}.")
        raise


def unfitted_copy(estimator: Any, requirement: str) -> Any:
    """Clone an estimator, so that the caller's own is never changed.

    ``requirement`` starts the message that refuses anything else, as in "The factory must return".
    """
    if isinstance(estimator, type):
        raise InputError(
            f"{requirement} an estimator, not its class: write {estimator.__name__}()."
        )
    if not (hasattr(estimator, "fit") and hasattr(estimator, "predict")):
        raise InputError(f"{requirement} an estimator with fit and predict; got {estimator!r}.")
    return clone(estimator, safe=False)


def seed_parts(estimator: Any, rng: np.random.Generator) -> None:
    """Set each ``random_state`` that is None, also inside a pipeline or a splitter."""
    for part in _unseeded_parts(estimator):
        part.random_state = int(rng.integers(SEED_LIMIT))


def _unseeded_parts(value: Any) -> Iterator[Any]:
    """The estimator and those of its parameters, at any depth, whose ``random_state`` is None."""
    if isinstance(value, type):
        return
    if hasattr(value, "random_state") and value.random_state is None:
        yield value
    parts = value.get_params(deep=False) if hasattr(value, "get_params") else value
    if isinstance(parts, Mapping):
        parts = list(parts.values())
    if isinstance(parts, list | tuple):
        for part in parts:
            yield from _unseeded_parts(part)
