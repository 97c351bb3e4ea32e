"""What risks and studies need from a distribution."""

from typing import Protocol, runtime_checkable

from numpy.typing import ArrayLike

from .._arrays import Floats, Ints


class Distribution(Protocol):
    """A distribution of (x, y) with x in d dimensions, y = ±1, and a known η."""

    @property
    def d(self) -> int: ...

    def sample(self, n: int, seed: int) -> tuple[Floats, Ints]: ...

    def eta(self, X: ArrayLike) -> Floats: ...

    def bayes_risk(self) -> float: ...

    def weighted_points(self, count: int, seed: int) -> tuple[Floats, Floats]:
        """At most ``count`` points X with signed weights w, for (quasi-)Monte Carlo.

        Σ w·f(X) estimates ∫ f·(2η − 1) dP_X. Different seeds give independent estimates.
        """


@runtime_checkable
class IntegratesBoxes(Protocol):
    """A distribution under which any classifier made of boxes has an exact risk."""

    def box_costs(self, lower: Floats, upper: Floats) -> tuple[Floats, Floats]:
        """(a₊, a₋) of each box: the excess risk of predicting −1, and +1, on it.

        The bounds have shape (m, k), hold for the first k axes, and may be infinite.
        """
