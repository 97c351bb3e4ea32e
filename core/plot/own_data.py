"""The results of `held_out`, in the data's own names and units. Names stay plain text."""

import reprlib
from dataclasses import replace
from typing import Any

import numpy as np

from .._arrays import Floats
from .._errors import InputError
from ..data.held_out import HeldOut
from ..data.held_out_plane import HeldOutPlane, check_held_out
from . import maps, style, tree_drawing, tree_words, vector
from .style import Figure, Trace
from .vector import Fill

_MOST_POINTS = 3000
_MOST_BARS = 8
_MOST_SPOTS = 400
_MARGIN = 0.03
_FEW_VALUES = 12


def _titles(fit: HeldOut) -> list[str]:
    units = fit.X.attrs.get("units", {})
    return [f"{name} ({units[name]})" if name in units else name for name in fit.features]


def _reach(levels: Floats) -> float:
    """How far to spread the rows of a feature with few values, so that none hides another."""
    return 0.3 * np.diff(levels).min() if 2 <= len(levels) <= _FEW_VALUES else 0.0


def held_out_map(plane: HeldOutPlane) -> Figure:
    """A rule's cells or leaves under its training rows. Hovering one gives its counts.

    Along a feature with few values, the rows are spread out, each within its own box.

    Parameters
    ----------
    plane : the result of `core.held_out_plane`.
    """
    if not isinstance(plane, HeldOutPlane):
        raise InputError(f"plane must come from held_out_plane; got {reprlib.repr(plane)}.")
    fit, boxes, is_tree = plane.fit, plane.boxes, plane.rule == "tree"
    rng, flat = np.random.default_rng(0), len(plane.features) == 1
    points = fit.X[list(plane.features)].to_numpy()
    points = np.column_stack([points, rng.random(len(points))]) if flat else points
    levels = [np.unique(values) for values in points[~fit.is_test].T]
    low, high = np.array([(one[0], one[-1]) for one in levels]).T
    reach = np.array([_reach(one) for one in levels]) * (True, not flat)
    room = np.where(high > low, _MARGIN * (high - low) + reach, np.maximum(np.abs(low) / 10, 0.5))
    start, end = low - room, high + room

    def in_square(values: Floats) -> Floats:
        return 2 * (np.clip(values, start, end) - start) / (end - start) - 1

    lower, upper = boxes[["left", "bottom"]].to_numpy(), boxes[["right", "top"]].to_numpy()
    if not is_tree:  # The outer cells take the values beyond the training range.
        lower, upper = np.where(lower <= low, start, lower), np.where(upper >= high, end, upper)
    near, far = in_square(lower), in_square(upper)
    names = [str(one) for one in fit.classes]
    negative, positive = map(style.plain, tree_words.distinct(names, 16))
    lead = (boxes["positives"] - boxes["negatives"]).to_numpy()
    empty = replace(maps.EMPTY, name=f"empty: {positive}")
    fills = {
        Fill(f"says {positive}", style.POSITIVE_FILL): lead > 0,
        Fill(f"says {negative}", style.NEGATIVE_FILL): lead < 0,
        replace(maps.TIED, name=f"tied: {positive}"): lead == 0,
    }
    has_gaps = not is_tree and np.prod(far - near, axis=1).sum() < 4 - 1e-9
    drawn = rng.permutation(np.flatnonzero(plane.rows))[:_MOST_POINTS]
    points = points[drawn]
    for axis in np.flatnonzero(reach):
        walls = np.unique([-np.inf, np.inf, *lower[:, axis], *upper[:, axis]])
        values = points[:, axis]
        after = walls.searchsorted(values, "left" if is_tree else "right")
        ends = np.clip([values - reach[axis], values + reach[axis]], walls[after - 1], walls[after])
        points[:, axis] = ends[0] + (ends[1] - ends[0]) * rng.uniform(0.05, 0.95, len(values))
    marks = [
        vector.ground(empty) * bool(has_gaps),
        *(vector.boxes(near[chosen], far[chosen], fill) for fill, chosen in fills.items()),
        vector.box_edges(near, far),
        vector.points(in_square(points), fit.y[drawn]),
    ]
    traces = [
        *(fill.swatch() for fill, chosen in fills.items() if chosen.any()),
        *[empty.swatch()] * bool(has_gaps),
        style.key(f"is {positive}", style.POSITIVE_POINT, "circle"),
        style.key(f"is {negative}", style.NEGATIVE_POINT, "x-thin"),
    ]
    spotted = boxes.assign(rows=boxes["negatives"] + boxes["positives"]).nlargest(
        _MOST_SPOTS, "rows"
    )
    spots = [
        {
            "key": tree_drawing.node_key(box.node) if is_tree else f"cell{box.Index}",
            "box": np.clip([lower[box.Index], upper[box.Index]], start, end).T.ravel().tolist(),
            "text": tree_words.counts(box.positives, box.negatives, tree_words.distinct(names, 60)),
        }
        for box in spotted.itertuples()
    ]
    titles = dict(zip(fit.features, _titles(fit), strict=True))
    axes = [style.plain(style.shorten(titles[name], 28)) for name in plane.features]
    frame = style.FRAMED | {"type": "linear", "exponentformat": "power"}
    (left, bottom), (right, top) = start.tolist(), end.tolist()
    x = style.axis(axes[0], range=[left, right], **frame)
    y = style.axis("rows, spread at random" if flat else axes[1], range=[bottom, top], **frame)
    y |= {"showticklabels": not flat, "scaleanchor": "x", "constraintoward": "top"}
    y["scaleratio"] = (right - left) / (top - bottom)
    for axis, shown in zip(np.flatnonzero(reach), np.array([x, y])[reach > 0], strict=True):
        shown["tickvals"] = levels[axis]
        shown["title"]["text"] += ", spread out"
    title = f"What each {'leaf' if is_tree else 'cell'} says"
    if len(drawn) < plane.rows.sum():
        title += f" ({len(drawn):,} rows)"
    image = vector.layer(marks, (left, right, bottom, top))
    return style.quick_figure(
        traces, x, y, (), (76, 12, 50), title, images=[image], meta={"spots": spots}
    )


def held_out_tree(fit: HeldOut, branch: str = "") -> Figure:
    """The drawing of `tree`, with the data's own names, and questions such as "sex is female".

    Parameters
    ----------
    fit : the result of `core.held_out`.
    branch : the path from the root to the branch to draw, as for `tree`.
    """
    check_held_out(fit)
    statements = {
        column: name
        for column, name in zip(fit.tree.variables_.tolist(), fit.variables, strict=True)
        if " is " in name and fit.X[name].isin((0, 1)).all()
    }
    words = {
        "features": _titles(fit),
        "classes": [*map(str, fit.classes)],
        "statements": statements,
    }
    return tree_drawing.tree(fit.tree, fit.X, branch=branch, **words)  # type: ignore[arg-type]


def held_out_variables(fit: HeldOut) -> Figure:
    """A bar for each of the eight features whose splits remove the most training errors.

    Parameters
    ----------
    fit : the result of `core.held_out`.
    """
    check_held_out(fit)
    variables = fit.importance[:_MOST_BARS]
    removed, places = variables["errors_removed"].to_numpy(), np.arange(len(variables))
    bars: Trace = {
        "type": "bar", "orientation": "h", "x": removed, "y": places, "width": 0.3,
        "name": "the pruned tree", "marker": {"color": style.method_colour("tree")},
        "hovertemplate": "%{x:,} errors removed<extra></extra>",
    }  # fmt: skip
    names = tree_words.distinct(variables["feature"].tolist(), 24)
    titles = [
        f"<b>{style.plain(name)}</b>: "
        + (f"{row.errors_removed:,}, by {_splits(row.splits)}" if row.splits else "not used")
        for name, row in zip(names, variables.itertuples(), strict=True)
    ]
    most = max(int(removed.max()), 1)
    ticks = {"dtick": 1} if most < 8 else {}
    x = style.axis("training errors that its splits remove", range=[0, 1.05 * most], **ticks)
    return _titled_rows([bars], x, titles, "What each feature does")


def _splits(number: int) -> str:
    return f"{number:,} split{'s' * (number != 1)}"


def held_out_errors(fit: HeldOut) -> Figure:
    """Each rule's share of errors on the held-out rows, with its 95% interval.

    Parameters
    ----------
    fit : the result of `core.held_out`.
    """
    check_held_out(fit)
    errors = fit.errors
    looks = {
        "majority": ("Always the commoner class", "circle"),
        "histogram": ("Histogram rule", "square"),
        "tree": ("Pruned tree", "triangle-up"),
    }
    traces = [style.line_key("95% interval", style.GREY, width=5)]
    titles = []
    for place, row in enumerate(errors.itertuples()):
        (name, symbol), colour = looks[row.method], style.method_colour(row.method)
        hover = f"{row.error:.1%} ({row.low:.1%} to {row.high:.1%})<extra></extra>"
        traces += [
            style.line([row.low, row.high], [place] * 2, "", colour, width=5, hovertemplate=hover),
            style.marks(
                [row.error],
                [place],
                name,
                colour,
                symbol,
                20,
                hovertemplate=hover,
                cliponaxis=False,
            ),
        ]
        titles.append(f"<b>{name}</b>: {row.errors:,} of {row.rows:,}")
    reach = [0, 1.05 * errors["high"].max()]
    x = style.axis("share of held-out rows misclassified", range=reach, tickformat=".3~%")
    return _titled_rows(traces, x, titles, "Errors on held-out rows", gap=12)


def _titled_rows(
    traces: list[Trace], x: dict[str, Any], titles: list[str], title: str, gap: int = 7
) -> Figure:
    names = [style.row_name(one, at, style.FONT_SIZE + 1, gap) for at, one in enumerate(titles)]
    y = {"visible": False, "range": [max(len(titles), 3) - 0.5, -0.7]}
    return style.quick_figure(traces, x, y, names, (20, 20, 52), title)
