"""The part of a rule's record that declares its simulated learning curve."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from .. import _checks
from .exact_curve import check_function
from .grid_sample import GridSample
from .risk import excess_risk

DrawSample = Callable[[int, int], GridSample]
"""``draw(index, cells)`` gives the sample with that index, on a grid with ``cells`` along a side.

Samples with different indices are independent, and the same arguments give the same sample.
"""


@dataclass(frozen=True, kw_only=True)
class Tuning:
    """What a rule's search found at one sample size.

    Parameters
    ----------
    parameters : the best value of each of the `SimulatedCurve`'s parameters, by name.
    cells : the number of cells along each side of the grid on which to fit.
    why_not : a sentence on why the best tuning cannot be found, or "" if it was.
    """

    parameters: Mapping[str, Any] = field(default_factory=dict)
    cells: int = 0
    why_not: str = ""


@dataclass(frozen=True)
class SimulatedCurve:
    """How to tune and fit a rule on label counts, whose cost does not depend on n.

    It is the ``simulated_curve`` of a `Method`. At each n, `simulated_learning_curve` calls
    ``tune`` once, and then averages the risks of ``fit`` on other samples.

    Parameters
    ----------
    tune : ``tune(P, n, draw)`` returns the `Tuning` with the least mean excess risk under P.
        ``draw(index, cells)`` gives it as many `GridSample` of n points as it wants.
    fit : ``fit(sample, **parameters)`` returns a classifier that is fitted on a `GridSample`.
    phrase : the rule's name inside a sentence, such as "the tree".
    parameters : the names of the tuning parameters, which become columns of the curve.
    repeats : the number of samples that are averaged at each n, unless the caller sets it. It
        may be a function of the grid's cells along a side, since a finer grid costs more.
    risk : ``risk(P, classifier, seed=seed)`` is a fitted classifier's excess risk. If it is an
        estimate, it must be unbiased, and independent for different seeds.
    rounding_error : ``rounding_error(P, cells)`` is about how far the rounding to that grid moves
        the mean risk. With None it is measured, by fitting some samples again on half the cells.
    max_cells : where rounding matters, the cells along a side are doubled, up to this number.
    """

    tune: Callable[[Any, int, DrawSample], Tuning]
    fit: Callable[..., Any]
    _: KW_ONLY
    phrase: str
    parameters: tuple[str, ...] = ()
    repeats: int | Callable[[int], int] = 12
    risk: Callable[..., float] = excess_risk
    rounding_error: Callable[[Any, int], float] | None = None
    max_cells: int = 256

    def __post_init__(self) -> None:
        check_function("tune(P, n, draw)", self.tune)
        check_function("fit(sample, **parameters)", self.fit)
        check_function("risk(P, classifier, seed)", self.risk)
        if self.rounding_error is not None:
            check_function("rounding_error(P, cells)", self.rounding_error)
        if not callable(self.repeats):
            _checks.integer("repeats", self.repeats, low=2)
        _checks.integer("max_cells", self.max_cells, low=2)

    def __repr__(self) -> str:
        return f"<SimulatedCurve of {self.phrase}>"


def grid_runs_out(cells: int) -> str:
    """Why a curve ends where its finest grid, with ``cells`` along a side, is too coarse."""
    return (
        f"The finest grid, of {cells} × {cells} cells, is too coarse for a risk this small: "
        "rounding the points to it would change the result."
    )
