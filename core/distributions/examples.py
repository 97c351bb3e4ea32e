"""Well-known classification problems, as formulas for `CustomDistribution.from_formula`."""

# For class +1 and class −1: the squared distance from the centre of a Gaussian, and from a half
# circle of radius 0.5.
_TO_CENTRES = ("((x1 - 0.3)^2 + (x2 - 0.2)^2)", "((x1 + 0.3)^2 + (x2 + 0.2)^2)")
_TO_HALF_CIRCLES = (
    "((hypot(x1 + 0.25, max(x2 + 0.12, 0)) - 0.5)^2 + min(x2 + 0.12, 0)^2)",
    "((hypot(x1 - 0.25, min(x2 - 0.12, 0)) - 0.5)^2 + max(x2 - 0.12, 0)^2)",
)


def _two_class_mixture(squared_distances: tuple[str, str], *, decay: int) -> dict[str, str]:
    """Return η and the density of two classes, each with a density ∝ exp(−decay·distance²)."""
    positive, negative = squared_distances
    return {
        "eta": f"sigmoid({decay}*({negative} - {positive}))",
        "density": f"exp(-{decay}*{positive}) + exp(-{decay}*{negative})",
    }


EXAMPLE_FORMULAS: dict[str, dict[str, str]] = {
    "logistic": {"eta": "1 / (1 + exp(-(6*x2 - 2.2*x1 - 0.7)))", "density": "1"},
    "two_gaussians": _two_class_mixture(_TO_CENTRES, decay=5),
    "two_moons": _two_class_mixture(_TO_HALF_CIRCLES, decay=25),
}
"""For each name, the arguments ``eta`` and ``density`` of `CustomDistribution.from_formula`."""
