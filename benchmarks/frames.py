"""Find the costliest frame of every view. Run: python -m benchmarks.frames

Each view is built with all its limits together, and at seeded random settings. Each frame has a
new process, with caps on its time and memory. A study's frame includes its first chunk of rows.
Frames run one at a time. Memory is what a frame adds to its process. The peer is one scikit-learn
tree, grown on the largest sample that the dashboard allows. It needs Linux.
"""

import argparse
import random
from collections.abc import Iterator
from multiprocessing import get_context
from typing import Any

from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits

from core import MarginDistribution
from core.kernels import warm_up
from margin_lab.frames.frame_key import FrameKey
from margin_lab.model import controls, limits, links
from margin_lab.model.control_types import Choice, Control, GridNumber, Number, Rows, Seed, Several
from margin_lab.model.view import View
from margin_lab.views import catalogue

from ._cost import Cost, cost

MOST_SECONDS, MOST_MEGABYTES = 5, 300
HARD_TREES = (
    "boundary=circle&d=10&n=200000&gamma=4&alpha=4&width=1.5",
    "boundary=circle&d=10&n=2000&gamma=4&alpha=4&width=1.5",
    "d=10&n=200000&noise=0,0,1,1,16",
)
HARD_CURVES = (
    "gamma=0&alpha=0.2&line_slope=3&line_offset=0.9&width=0.05&d=10&noise="
    + "_".join(f"{k / 2.5 - 1:.1f},{(-1) ** k * 0.3},1,1,16" for k in range(6)),
    "boundary=checker&gamma=4&alpha=4&d=5",
    "boundary=formula&eta=0.5%2B0.5*sin(8*x1)*sin(8*x2)",
    "boundary=formula&eta=0.5%2B0.4*sin(3*x1)*sin(3*x2)&d=3",
)
"""The costliest exact curves that are known. Their whole frame has all three rules."""

CORNERS = ("highest", "lowest", "finest")
"""The finest has every number at its highest, but for these, which cost more when they are low."""

_COSTLY_WHEN_LOW = ("s", "r", "alpha", "gamma", "width", "penalty")
_ROUGH_ETA = "0.5 + 0.5 * sin(40 * x1 * x2) * cos(31 * x2) * (x1^2 + x2^2 < 1.5)"


def value(control: Control, corner: str, rng: random.Random) -> Any:
    """A corner's value of a control, or a random one. Choices are always random."""
    low = corner == "lowest" or (corner == "finest" and control.name in _COSTLY_WHEN_LOW)
    match control:
        case Number() | GridNumber():
            ends = (control.grid[0], control.grid[-1])
            chosen = rng.choice([*ends, *rng.choices(control.grid, k=2)])
            return type(control.default)(ends[not low] if corner else chosen)
        case Choice():
            return rng.choice(list(control.options))
        case Several():
            return tuple(key for key in control.options if corner or rng.random() < 0.6)
        case Seed():
            return rng.randrange(Seed.COUNT)
        case Rows():
            return _rows(control, corner, rng)
    if control is controls.PENALTY:
        return 0.0 if low else None
    return rng.choice([control.default, _ROUGH_ETA]) if control is controls.ETA else control.default


def _rows(control: Rows, corner: str, rng: random.Random) -> tuple[Any, ...]:
    """Places are random even at a corner, and spread from left to right, as a curve's must be."""
    size = control.most if corner else rng.randint(control.fewest, control.most)
    rows = []
    for place in range(size):
        x, y = round(2 * place / max(size - 1, 1) - 1, 2), round(rng.uniform(-0.9, 0.9), 2)
        rest = [value(part, corner, rng) for part in control.parts[2:]]
        rows.append(control.build([x, y, *rest]))
    return tuple(rows)


def queries(view: View[Any], corners: int, others: int, rng: random.Random) -> Iterator[str]:
    shapes = [
        key for key in controls.BOUNDARY.options if key != "formula" or not view.needs_exponents
    ]
    for corner in (*CORNERS * corners, *[""] * others):
        settings = catalogue.DEFAULTS | {
            one.name: value(one, corner, rng) for one in view.link_controls
        }
        settings["boundary"] = rng.choice(shapes)
        yield links.encode(
            {"view": view.key} | links.spelled(view.used_controls(settings), settings)
        )


def measure(address: str) -> Cost:
    topic, link = catalogue.follow(address)
    assert not link.notices, link.notices
    order = FrameKey.of(topic, link)

    def frame() -> bytes:
        if order.is_study and set(order.frame()).isdisjoint({"unavailable", "refusal"}):
            return order.build(next(iter(order.study())))
        return order.build()

    return cost(frame)


def peer_cost() -> Cost:
    X, y = MarginDistribution(d=limits.MAX_D).sample(limits.MAX_N)
    return cost(lambda: DecisionTreeClassifier(random_state=0).fit(X, y))


def is_over(found: Cost) -> bool:
    return bool(found.error) or found.seconds > MOST_SECONDS or found.megabytes > MOST_MEGABYTES


def in_words(found: Cost) -> str:
    times = f"{found.seconds:>6.2f} s, processor{found.processor:>6.2f} s,"
    return f"{times}{found.megabytes:>5.0f} MB  {found.error}".rstrip()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--corners", type=int, default=1, help="tries at each corner of a view")
    parser.add_argument("--random", type=int, default=3, help="random settings of a view")
    parser.add_argument("--only", default="", help="the start of a name, such as trees-leaves")
    options = parser.parse_args()
    threadpool_limits(1)
    warm_up()
    FrameKey.of(*catalogue.follow("/trees")).build()
    groups = {}
    if "trees-leaves".startswith(options.only):
        groups["hard trees"] = [f"/trees?{query}" for query in HARD_TREES]
    if "curves-exact".startswith(options.only):
        groups["hard curves"] = [f"/curves?{query}" for query in HARD_CURVES]
    for topic in catalogue.TOPICS:
        for view in topic.views:
            if (name := f"{topic.slug or 'home'}-{view.key}").startswith(options.only):
                rng = random.Random(f"{options.seed} {name}")
                asked = dict.fromkeys(queries(view, options.corners, options.random, rng))
                groups[name] = [f"/{topic.slug}?{query}" for query in asked]
    every = [address for group in groups.values() for address in group]
    over = 0
    with get_context("fork").Pool(1, maxtasksperchild=1) as pool:
        print(f"{'scikit-learn tree':<31}{in_words(pool.apply(peer_cost))}")
        coming = pool.imap(measure, every)
        for name, group in groups.items():
            costs = {address: next(coming) for address in group}
            over += sum(map(is_over, costs.values()))
            *most, _ = map(max, zip(*costs.values(), strict=True))
            print(f"{name:<24}at most{in_words(Cost(*most))}", flush=True)
            for address, found in costs.items():
                if is_over(found):
                    print(f"  over:{in_words(found)}  {address}", flush=True)
    print(f"{over} of {len(every)} frames fail, or pass {MOST_SECONDS} s or {MOST_MEGABYTES} MB.")
    raise SystemExit(bool(over))


if __name__ == "__main__":
    main()
