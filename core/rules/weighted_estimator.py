"""The simulated learning curve of any estimator that takes ``sample_weight``.

A count stands for separate points, but an estimator sees one row with a weight. Its own
cross-validation or bootstrap then keeps those points together, and a limit on rows per leaf counts
them as one. So each estimator is first tried both ways on a small sample. One that tells the
difference gets every point as a row of its own, and its curve ends where those are too many.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from inspect import Parameter, signature
from numbers import Real
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.model_selection import ParameterGrid
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import has_fit_parameter

from .._arrays import Floats, Ints
from .._errors import InputError
from .._slopes import t_half_width
from ..distributions.counts import cell_centres
from .binary import BinaryClassifier
from .constant import ConstantClassifier
from .grid_sample import GridSample
from .method import seed_parts, unfitted_copy
from .risk import excess_risk
from .simulated_curve import DrawSample, SimulatedCurve, Tuning

_FIRST_CELLS, _MAX_CELLS = 128, 512
"""The cells along a side. The finest grid gives an estimator up to half a million rows."""

_TUNING_SAMPLES = 6

_MAX_SEPARATE_ROWS = 10**5
"""The largest n for an estimator that needs a row for each point."""

_TRIAL_CELLS, _TRIAL_POINTS_PER_CELL = 12, 16
"""The small sample. Its rows stand for many points each, so that the difference shows."""

_TRIAL_DISAGREEMENT = 0.01
"""The two fits' scores may differ by this share of their range, in root mean square. That allows
for a solver's tolerance."""


def estimator_curve(estimator: Any, param_grid: Mapping[str, Any] | None) -> SimulatedCurve:
    """The curve of ``estimator``, at the best combination of the values in ``param_grid``."""
    estimator = unfitted_copy(estimator, requirement="rule must be a key, a Method or")
    name = type(estimator).__name__
    if not _weight_arguments(estimator):
        raise InputError(
            f"{name}.fit takes no sample_weight, so it cannot be fitted on label counts. "
            "Enter it in core.race instead."
        )
    try:
        candidates = list(ParameterGrid({} if param_grid is None else dict(param_grid)))
        separate_rows = not all(
            _treats_weights_as_points(_configured(estimator, one)) for one in candidates
        )
    except (TypeError, ValueError) as cause:
        raise InputError(f"{name} cannot be fitted with these parameters: {cause}") from cause
    rule = _EstimatorOnCounts(estimator, candidates, separate_rows)
    return SimulatedCurve(
        tune=rule.tune,
        fit=rule.fit,
        phrase=name,
        parameters=tuple(candidates[0]),
        max_cells=_MAX_CELLS,
    )


@dataclass(frozen=True)
class _EstimatorOnCounts:
    """An estimator, the settings to choose from, and whether it needs a row for each point."""

    estimator: Any
    candidates: list[dict[str, Any]]
    separate_rows: bool

    def fit(self, sample: GridSample, /, **parameters: Any) -> Any:
        # A table may have turned a candidate's 3 into 3.0, which the estimator would refuse.
        parameters = next((one for one in self.candidates if one == parameters), parameters)
        estimator = _configured(self.estimator, parameters)
        try:
            return _fit(estimator, sample, self.separate_rows)
        except (
            ValueError
        ) as cause:  # That is how other libraries refuse a sample that is too small.
            name = type(estimator).__name__
            raise InputError(f"{name} failed on a sample of n = {sample.n}: {cause}") from cause

    def tune(self, P: Any, n: int, draw: DrawSample) -> Tuning:
        if self.separate_rows and n > _MAX_SEPARATE_ROWS:
            return Tuning(
                why_not="This estimator does not treat a weight as that many separate points. It "
                f"needs a row for each point, so its curve stops at n = {_MAX_SEPARATE_ROWS:,}."
            )
        cells = _MAX_CELLS if self.separate_rows else _FIRST_CELLS
        if len(self.candidates) == 1:
            return Tuning(parameters=self.candidates[0], cells=cells)
        samples = (draw(index, cells) for index in range(_TUNING_SAMPLES))
        risks = np.array(
            [
                [
                    excess_risk(P, self.fit(sample, **one), seed=sample.seed)
                    for one in self.candidates
                ]
                for sample in samples
            ]
        ).T
        best = int(risks.mean(axis=1).argmin())
        return Tuning(
            parameters=self.candidates[best], cells=cells, why_not=self._why_not_best(risks, best)
        )

    def _why_not_best(self, risks: Floats, best: int) -> str:
        """A reason, if the risk is still clearly falling at an end of some parameter's values.

        ``risks`` has a row for each candidate, and a column for each sample.
        """
        for name, value in self.candidates[best].items():
            values = [candidate[name] for candidate in self.candidates]
            is_range = all(isinstance(one, Real) for one in values) and len(set(values)) > 2
            if not is_range or min(values) < value < max(values):
                continue
            others = risks[np.array(values) != value]
            gains = others[others.mean(axis=1).argmin()] - risks[best]
            if gains.mean() > t_half_width(gains.std(ddof=1) / np.sqrt(len(gains)), len(gains)):
                return f"The best {name} is {value:g}, at an end of the values in param_grid."
        return ""


def _configured(estimator: Any, parameters: Mapping[str, Any]) -> Any:
    copy = clone(estimator, safe=False)
    return copy.set_params(**clone(dict(parameters), safe=False)) if parameters else copy


def _weight_arguments(estimator: Any) -> list[str]:
    """The arguments of ``fit`` that take the weights. A pipeline has one for each such step."""
    if not hasattr(estimator, "fit"):  # A pipeline's step may be "passthrough".
        return []
    if not isinstance(estimator, Pipeline):
        # A search such as GridSearchCV passes any keyword on to the estimator inside it.
        passes_on = hasattr(estimator, "estimator") and any(
            one.kind is Parameter.VAR_KEYWORD
            for one in signature(estimator.fit).parameters.values()
        )
        takes_weights = has_fit_parameter(estimator, "sample_weight") or (
            passes_on and _weight_arguments(estimator.estimator)
        )
        return ["sample_weight"] if takes_weights else []
    if not _weight_arguments(estimator[-1]):
        return []
    return [f"{name}__{one}" for name, step in estimator.steps for one in _weight_arguments(step)]


def _fit(estimator: Any, sample: GridSample, separate_rows: bool) -> Any:
    """Fit the estimator itself, on weighted rows or on a shuffled row for each point."""
    X, y, weight = sample.weighted_rows()
    if np.ptp(y) == 0:  # Many estimators refuse a sample of one class.
        return ConstantClassifier().fit(X, y)
    rng = np.random.default_rng(sample.seed)
    seed_parts(estimator, rng)
    if separate_rows:
        rows: Ints = rng.permutation(np.repeat(np.arange(len(y)), weight))
        estimator.fit(X[rows], y[rows])
    else:
        estimator.fit(X, y, **dict.fromkeys(_weight_arguments(estimator), weight))
    return estimator


def _treats_weights_as_points(estimator: Any) -> bool:
    """Whether weighted rows and separate points give the same classifier, on a small sample."""
    # Cross-validation may choose alike on this sample and not on others, so it is not put to the
    # trial. A built-in tree is, since it does not use its cv when it is given a penalty.
    names = estimator.get_params() if hasattr(estimator, "get_params") else ()
    has_cv = any(name.rpartition("__")[2] == "cv" for name in names)
    if has_cv and not isinstance(estimator, BinaryClassifier):
        return False
    centres = cell_centres(_TRIAL_CELLS)
    x1, x2 = np.meshgrid(centres, centres, indexing="ij")
    eta = (1 + np.tanh(x2 - np.sin(3 * x1) / 2)) / 2  # Any noisy, curved boundary would serve.
    counts = np.random.default_rng(0).poisson(_TRIAL_POINTS_PER_CELL * np.array([eta, 1 - eta]))
    sample = GridSample(positives=counts[0], negatives=counts[1], centres=centres)
    points = np.column_stack([x1.ravel(), x2.ravel()])
    weighted, separate = (
        _scores(_fit(clone(estimator, safe=False), sample, separate_rows), points)
        for separate_rows in (False, True)
    )
    difference = np.sqrt(np.mean((weighted - separate) ** 2))
    return bool(difference <= _TRIAL_DISAGREEMENT * np.ptp(separate))


def _scores(classifier: Any, X: Floats) -> Floats:
    """The finest output that a classifier has."""
    methods = ("decision_function", "predict_proba", "predict")
    name = next(name for name in methods if hasattr(classifier, name))
    return np.asarray(getattr(classifier, name)(X), dtype=float)
