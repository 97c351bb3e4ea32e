"""Slow answers that share no code with core, and random settings of the sliders.

Each boundary is swept by straight lines along which g changes at unit speed. Along a line the
power of |g| is integrated exactly; across the lines, by a composite Gauss rule.
"""

import itertools
from dataclasses import replace

import numpy as np
from scipy.interpolate import pchip_interpolate
from scipy.spatial import KDTree
from scipy.stats import binom

from core import Checker, Circle, Corner, Line, MarginDistribution, NoiseRegion, Spline, Wave

SHAPES = [Line(), Wave(), Circle(), Corner(), Checker()]


def name(boundary):
    return type(boundary).__name__


def random_boundary(rng, kind):
    def slider(low, high):
        """Often an end, or a round value that puts the boundary on or beside a grid line."""
        value = rng.uniform(low, high)
        options = [value, value, round(value * 4) / 4, round(value, 1) + 0.002, low, high]
        return float(np.clip(rng.choice(options), low, high))

    return [
        lambda: Line(slider(-3, 3), slider(-0.9, 0.9)),
        lambda: Wave(slider(0, 0.9), slider(0.5, 4)),
        lambda: Circle(slider(0.15, 1.2)),
        lambda: Corner((slider(-0.8, 0.8), slider(-0.8, 0.8))),
        lambda: Checker((slider(-0.8, 0.8), slider(-0.8, 0.8))),
    ][kind % 5]()


def random_distribution(seed, regions=None, d=2, critical=True):
    rng = np.random.default_rng(seed)

    def slider(low, high, *likely):
        return float(rng.choice([*rng.uniform(low, high, 3), low, high, *likely]))

    boundary = random_boundary(rng, seed)
    noise = tuple(
        NoiseRegion(
            tuple(rng.uniform(-1, 1, 2) * rng.choice([0.3, 1])),
            slider(0.1, 1),
            slider(0, 1, 1) * (1 if critical else 0.9),
            slider(1, 16, 2),
        )
        for _ in range(rng.choice([0, 0, 1, 2, 3]) if regions is None else regions)
    )
    alpha, gamma = slider(0.2, 4, 0.5, 1), slider(0, 4, 0.3, 1)
    return MarginDistribution(boundary, alpha, gamma, slider(0.1, 1), slider(0.05, 1.5), d, noise)


def _nodes(start, end, panels):
    x, w = np.polynomial.legendre.leggauss(3)
    u = ((np.arange(panels)[:, None] + (x + 1) / 2) / panels).ravel()
    length = np.maximum(end - start, 0)
    return start + length * u, length * np.tile(w / 2, panels) / panels


def spline_height(shape, x):
    knots, heights = np.transpose(shape.points)
    return pchip_interpolate(knots, heights, np.clip(x, knots[0], knots[-1]))


def _sweeps(shape, left, right, bottom, top, panels):
    """Weight of each line, its range of g, the point at g = t, and the Jacobian c₀ + c₁t."""
    if isinstance(shape, Line | Wave | Spline):
        x, w = _nodes(left, right, panels)
        if isinstance(shape, Line):
            h = shape.slope * x + shape.offset
        elif isinstance(shape, Spline):
            h = spline_height(shape, x)
        else:
            h = shape.amplitude * np.sin(np.pi * shape.frequency * x)
        yield w, bottom - h, top - h, lambda t: (x, h + t), 1, 0
    elif isinstance(shape, Circle):
        for sx, sy in itertools.product((1, -1), repeat=2):
            x0, x1 = np.maximum(np.sort([sx * left, sx * right], axis=0), 0)
            y0, y1 = np.maximum(np.sort([sy * bottom, sy * top], axis=0), 0)
            first, last = np.arctan2(y0, x1), np.arctan2(y1, x0)
            bends = np.clip(np.sort([np.arctan2(y0, x0), np.arctan2(y1, x1)], axis=0), first, last)
            for start, end in itertools.pairwise([first, *bends, last]):
                angle, w = _nodes(start, end, panels // 2)
                w = w * (x1 > x0) * (y1 > y0)
                if not w.any():
                    continue
                c, s = np.cos(angle) + 1e-30, np.sin(angle) + 1e-30
                near = np.minimum(np.maximum(x0 / c, y0 / s), 2)
                far, R = np.minimum(np.minimum(x1 / c, y1 / s), 2), shape.radius

                def place(t, c=sx * c, s=sy * s, R=R):
                    return (R - t) * c, (R - t) * s

                yield w, R - far, R - near, place, R, -1
    else:
        a, b = shape.at
        arms = [(left - a, right - a), (bottom - b, top - b)]
        for axis, side in itertools.product((0, 1), (1, -1)):
            start, end = np.sort(side * np.array(arms[axis]), axis=0)
            along, w = _nodes(np.maximum(start, 0), end, panels)
            low, high = arms[1 - axis]
            turn = side if isinstance(shape, Checker) else 1
            if isinstance(shape, Checker):
                low, high = np.sort([turn * low, turn * high], axis=0)
                low, high = np.maximum(low, -along), np.minimum(high, along)
            else:
                low, high = low + 0 * along, np.minimum(high, side * along)

            def place(t, along=side * along, turn=turn, axis=axis):
                return (a + turn * t, b + along) if axis else (a + along, b + turn * t)

            yield w, low, high, place, 1, 0


def noise_factor(P, x1, x2):
    factor = 1
    for region in P.noise:
        u = np.sqrt((x1 - region.center[0]) ** 2 + (x2 - region.center[1]) ** 2) / region.radius
        factor = factor * (1 - region.depth * (1 - np.minimum(1, u) ** region.flatness))
    return factor


def _moment(low, high, power):
    return (high**power - low**power) / power


def raw_integrals(P, boxes, panels, steps):
    """Rows mass, a₊ and a₋ of boxes given as rows left, right, bottom, top; not normalised."""
    boxes = np.asarray(boxes, dtype=float)
    noisy = np.zeros(boxes.shape[1], dtype=bool)
    for region in P.noise:
        a, b = region.center
        gap = np.hypot(np.clip(a, *boxes[:2]) - a, np.clip(b, *boxes[2:]) - b)
        noisy |= gap < region.radius
    result = np.zeros((3, len(noisy)))
    result[:, noisy] = _integrate(P, boxes[:, noisy, None], panels, steps)
    result[:, ~noisy] = _integrate(replace(P, noise=()), boxes[:, ~noisy, None], panels, 1)
    return result


def _integrate(P, columns, panels, steps):
    result = np.zeros((3, columns.shape[1]))
    for w, low, high, place, c0, c1 in _sweeps(P.boundary, *columns, panels):
        high = np.maximum(low, high)
        for row, sign in ((1, 1), (2, -1)):
            ends = np.sort([sign * low, sign * high], axis=0)
            ends = np.where(ends > 1e-13, ends, 0)
            for (t0, t1), gamma in (
                (np.minimum(ends, P.width), P.gamma),
                (np.maximum(ends, P.width), 0),
            ):
                if not (w * (t1 - t0)).any():
                    continue
                mass = c0 * _moment(t0, t1, P.alpha) + sign * c1 * _moment(t0, t1, P.alpha + 1)
                result[0] += (w * mass).sum(axis=1)
                cuts = np.linspace(t0, t1, steps + 1)
                for u, v in itertools.pairwise(cuts):
                    m0, m1 = _moment(u, v, P.alpha + gamma), _moment(u, v, P.alpha + gamma + 1)
                    centroid = np.clip(m1 / np.maximum(m0, 1e-300), u, v)
                    signal = (c0 * m0 + sign * c1 * m1) * noise_factor(P, *place(sign * centroid))
                    result[row] += P.contrast * (w * signal).sum(axis=1) / P.width**gamma
    return result


def cells(s):
    edges = np.append(np.arange(-1, 1 - 1e-9, s), 1)
    i, j = np.divmod(np.arange((len(edges) - 1) ** 2), len(edges) - 1)
    return np.array([edges[i], edges[i + 1], edges[j], edges[j + 1]])


def cell_integrals(P, s, fineness=1):
    """Mass, a₊ and a₋ of every cell of the plane."""
    raw = raw_integrals(P, cells(s), int(fineness * (10 + 120 * s)), int(fineness * (3 + 90 * s)))
    return raw / raw[0].sum()


def chance_of_negative(n, mass, mean_label):
    """P(N₊ < N₋), summed over N₊ + N₋. A long sum takes every k-th term, with k odd."""
    chance = 1.0 * (mean_label < 0)
    open_ = np.flatnonzero((n * mass * mean_label**2 < 50) & (mass > 0))
    mass, mean_label = np.minimum(mass[open_, None], 1), np.clip(mean_label[open_, None], -1, 1)
    spread = np.sqrt(n * mass * (1 - mass))
    step = 2 * np.floor(spread / 4) + 1
    reach = int(np.max((7 * spread + 5) / step, initial=0))
    m = np.round(n * mass) + step * np.arange(-reach, reach + 1)
    weight = step * binom.pmf(m, n, mass)
    lose = binom.cdf(np.ceil(m / 2) - 1, np.maximum(m, 1), (1 + mean_label) / 2)
    chance[open_] = (weight * lose).sum(axis=1)
    return chance


def expected_risk(integrals, n, s, d):
    mass, positive, negative = integrals
    sides = np.diff(np.append(np.arange(-1, 1 - 1e-9, s), 1)) / 2
    shares = {1.0: 1}
    for _ in range(d - 2):
        grown = {}
        for (share, count), side in itertools.product(shares.items(), sides):
            key = float(f"{share * side:.9g}")
            grown[key] = grown.get(key, 0) + count
        shares = grown
    mean_label, total = (positive - negative) / np.maximum(mass, 1e-300), 0
    for share, count in shares.items():
        chance = chance_of_negative(n, mass * share, mean_label)
        total += count * share * np.sum(positive * chance + negative * (1 - chance))
    return total


def boundary_points(shape, count):
    """Points along the boundary inside the square."""
    u = np.linspace(-1, 1, count)
    if isinstance(shape, Line):
        points = np.column_stack([u, shape.slope * u + shape.offset])
    elif isinstance(shape, Wave):
        points = np.column_stack([u, shape.amplitude * np.sin(np.pi * shape.frequency * u)])
    elif isinstance(shape, Spline):
        points = np.column_stack([u, spline_height(shape, u)])
    elif isinstance(shape, Circle):
        points = shape.radius * np.column_stack([np.cos(np.pi * u), np.sin(np.pi * u)])
    else:
        a, b = shape.at
        points = np.vstack([np.column_stack([u, b + 0 * u]), np.column_stack([a + 0 * u, u])])
        if isinstance(shape, Corner):
            points = points[(points >= shape.at).all(axis=1)]
    return points[(np.abs(points) <= 1).all(axis=1)]


def distance(shape, X):
    """The sup-norm distance to the nearest of many boundary points: at most 3e-4 too large."""
    return KDTree(boundary_points(shape, 40_001)).query(X[:, :2], p=np.inf)[0]


def lattice(count):
    """count² points of the square, edges included."""
    return np.mgrid[-1 : 1 : count * 1j, -1 : 1 : count * 1j].reshape(2, -1).T
