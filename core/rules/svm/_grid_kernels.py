"""The compiled loops of the SVM on label counts: two steps of ADMM, and the risk's quadrature."""

from typing import Any

from numpy import float32, uint64

from ..._jit import helper, kernel

Array = Any

_RELAXATION = float32(1.8)
"""ADMM converges for any value below 2, and is usually fastest a little below it."""


@kernel("void(f4[:, ::1], f4)")
def hinge_step(state: Array, step: float) -> None:
    """Update ADMM's iterate v, apply the hinge loss's proximal map to get z, and form 2z − v.

    ``state`` has a column for each cell. Its rows are the weights of the labels +1 and −1, f, v,
    and 2z − v. The last two are overwritten. ``step`` is the reciprocal of ADMM's penalty.
    """
    positives, negatives = state[0], state[1]
    fitted, iterate, reflected = state[2], state[3], state[4]
    one, half = float32(1), float32(0.5)
    for cell in range(len(iterate)):
        v = iterate[cell]
        v += _RELAXATION * (fitted[cell] - half * (reflected[cell] + v))
        up, down = step * positives[cell], step * negatives[cell]
        # The loss has three linear pieces, with kinks at −1 and +1.
        z = min(max(v + up - down, -one), one)
        z = min(max(z, v - down), v + up)
        iterate[cell] = v
        reflected[cell] = z + z - v


@kernel("void(f4[::1], f4[:, ::1])")
def ridge_step(coordinates: Array, smoother: Array) -> None:
    """Turn a target's coordinates in the kernel's eigenbasis into those of its ridge fit, in place.

    The rows of ``smoother`` are each coordinate's shrinkage factor, its weight in the offset, and
    its change for each unit of the offset.
    """
    shrinkage, weight_in_offset, per_offset = smoother[0], smoother[1], smoother[2]
    offset = float32(0)
    for k in range(len(coordinates)):
        offset += weight_in_offset[k] * coordinates[k]
    for k in range(len(coordinates)):
        coordinates[k] = shrinkage[k] * coordinates[k] + offset * per_offset[k]


@helper
def _cubic(before: float, start: float, end: float, after: float, t: float) -> float:
    """The value at t of the cubic with these values at −1, 0, 1 and 2."""
    bend = (2 - t) * (before - 2 * start + end) + (1 + t) * (start - 2 * end + after)
    return start + t * (end - start - (1 - t) * bend * (1 / 6))


@helper
def _along_row(values: Array, i: int, j: int, t: float) -> float:
    row = values[uint64(i)]
    return _cubic(row[uint64(j)], row[uint64(j + 1)], row[uint64(j + 2)], row[uint64(j + 3)], t)


@kernel("f8(f8[:, ::1], f8[:, ::1])")
def misclassified_weight(values: Array, nodes: Array) -> float:
    """The total |weight| of the nodes whose weight differs in sign from the interpolated f.

    ``values`` holds f on an even grid that reaches one step beyond each side of the square. The
    rows of ``nodes`` are x₁ and x₂, both within [−1, 1], and the signed weight.
    """
    steps = len(values) - 3
    total = 0.0
    for node in range(nodes.shape[1]):
        u, v = (nodes[0, node] + 1) * (steps / 2), (nodes[1, node] + 1) * (steps / 2)
        i, j = min(int(u), steps - 1), min(int(v), steps - 1)
        f = _cubic(
            _along_row(values, i, j, v - j),
            _along_row(values, i + 1, j, v - j),
            _along_row(values, i + 2, j, v - j),
            _along_row(values, i + 3, j, v - j),
            u - i,
        )
        weight = nodes[2, node]
        total += abs(weight) * ((f >= 0) != (weight > 0))
    return total
