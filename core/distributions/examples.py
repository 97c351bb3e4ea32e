"""Well-known problems, as formulas for `CustomDistribution.from_formula`."""

# The squared distances from the centres of two Gaussians, and from two half circles.
_BLOBS = "((x1 - 0.3)^2 + (x2 - 0.2)^2)", "((x1 + 0.3)^2 + (x2 + 0.2)^2)"
_MOONS = (
    "((hypot(x1 + 0.25, max(x2 + 0.12, 0)) - 0.5)^2 + min(x2 + 0.12, 0)^2)",
    "((hypot(x1 - 0.25, min(x2 - 0.12, 0)) - 0.5)^2 + max(x2 - 0.12, 0)^2)",
)


def _mixture(positive: str, negative: str, sharpness: int) -> dict[str, str]:
    """Two classes, each with a density that falls like exp(−sharpness·distance²)."""
    return {
        "eta": f"sigmoid({sharpness}*({negative} - {positive}))",
        "density": f"exp(-{sharpness}*{positive}) + exp(-{sharpness}*{negative})",
    }


EXAMPLE_FORMULAS: dict[str, dict[str, str]] = {
    "logistic": {"eta": "1 / (1 + exp(-(6*x2 - 2.2*x1 - 0.7)))", "density": "1"},
    "two_gaussians": _mixture(*_BLOBS, 5),
    "two_moons": _mixture(*_MOONS, 25),
}
"""For each name, the arguments ``eta`` and ``density`` of `CustomDistribution.from_formula`."""
