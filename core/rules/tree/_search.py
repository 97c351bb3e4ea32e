"""The search for a node's best split, for the kernel of `_growth`.

For a node of m rows, P of them positive, a split with l rows and a positives on its left lowers
the Gini impurity in proportion to the *score* (a·m − l·P)² / (l·(m − l)).
"""

from typing import Any

from numpy import uint64 as u

from ..._jit import helper

Array = Any

ROUNDING = 1e-14
"""Float scores closer than this, relatively, are compared again as integers."""

SMALL_NODE = 200
"""Unequal scores differ by at least 64/m⁶, relatively. Up to this m, close ones are equal."""

BLOCK = 16
"""A larger node is counted in blocks of this many rows. Most blocks then need no closer look."""

LARGE_NODE, LARGE_BLOCK = 8192, 64
"""From this many rows a node has longer blocks."""


@helper
def _top_score(column: Array, start: int, m: int, positives: int, weights: Array) -> float:
    """The highest score in a column, found without a branch. Repeated values are not seen."""
    top, lead = 0.0, 0
    for i in range(m - 1):
        lead += (column[u(start + i)] & 1) * m - positives
        score = float(lead) * float(lead) * weights[i]
        top = score if score > top else top
    return top


@helper
def _errors(lean: int, m: int, total: int) -> int:
    """Both sides' errors. ``lean`` and ``total`` are positives less negatives, left and in all."""
    return (m - abs(lean) - abs(total - lean)) >> 1


@helper
def _fewest_errors(column: Array, start: int, m: int, positives: int) -> int:
    """At most the errors of any split of a column. The fewest are at an extreme of the lean."""
    lean = low = high = 0
    for i in range(m - 1):
        lean += 2 * (column[u(start + i)] & 1) - 1
        low, high = min(low, lean), max(high, lean)
    return min(_errors(low, m, 2 * positives - m), _errors(high, m, 2 * positives - m))


@helper
def _top_score_with(
    errors: int, column: Array, start: int, m: int, positives: int, weights: Array
) -> float:
    """As `_top_score`, among the splits with this many errors."""
    top, lead, lean = 0.0, 0, 0
    for i in range(m - 1):
        label = column[u(start + i)] & 1
        lead, lean = lead + label * m - positives, lean + 2 * label - 1
        counted = lead * (_errors(lean, m, 2 * positives - m) == errors)
        score = float(counted) * float(counted) * weights[i]
        top = score if score > top else top
    return top


@helper
def _count_blocks(
    column: Array, start: int, m: int, positives: int, gini: bool, step: int, counts: Array
) -> tuple[int, float]:
    """Count each whole block's positives. Return the errors and score of the best block's end."""
    fewest, top, a = m, 0.0, 0
    for block in range((m - 1) // step):
        inside = 0
        for i in range(step):
            inside += column[u(start + block * step + i)] & 1
        counts[block] = inside
        a += inside
        left = (block + 1) * step
        if not gini:
            errors = _errors(2 * a - left, m, 2 * positives - m)
            if errors > fewest:
                continue
            if errors < fewest:
                fewest, top = errors, 0.0
        top = max(top, float(a * m - left * positives) ** 2 / float(left * (m - left)))
    return fewest, top


@helper
def _may_reach(
    floor: float, left: int, a: int, step: int, inside: int, m: int, positives: int
) -> bool:
    """Whether the block after ``left`` rows could, in any order of its labels, score ``floor``."""
    lead = a * m - left * positives
    widest = max(lead + inside * (m - positives), (step - inside) * positives - lead)
    least = min((left + 1) * (m - left - 1), (left + step) * (m - left - step))
    return float(widest) ** 2 >= floor * least


@helper
def _exact_score(left: int, a: int, m: int, positives: int) -> tuple[int, int, int]:
    """a²/l + b²/r, which rises with the score, as whole + numerator/denominator."""
    right, b = m - left, positives - a
    rest = (a * a % left) * right + (b * b % right) * left
    whole = a * a // left + b * b // right + rest // (left * right)
    return whole, rest % (left * right), left * right


@helper
def _exceeds(first: tuple[int, int, int], second: tuple[int, int, int]) -> bool:
    """Compare mixed fractions by Euclid's algorithm, which forms no product that can overflow."""
    while first[0] == second[0] and first[1] > 0 and second[1] > 0:
        first, second = (
            (second[2] // second[1], second[2] % second[1], second[1]),
            (first[2] // first[1], first[2] % first[1], first[1]),
        )
    return first[0] > second[0] or (first[0] == second[0] and first[1] > second[1])


@helper
def best_split(
    values: Array,
    tied: Array,
    columns: Array,
    start: int,
    m: int,
    positives: int,
    gini: bool,
    counts: Array,
    weights: Array,
) -> tuple[int, int, int]:
    """(column, rows on the left, positives on the left); column −1 if the rows are identical.

    The fewest errors win, and then the score. For Gini every split counts as m errors. Among splits
    with ``best_errors``, a score below ``floor`` cannot win, and one above ``ceiling`` surely beats
    the best so far. A quick pass over each column tightens these before it is searched.
    """
    best_column, best_left, best_a, best_errors = -1, 0, 0, m
    floor, ceiling = 0.0, -1.0
    small, total = m <= SMALL_NODE, 2 * positives - m
    step = BLOCK if m < LARGE_NODE else LARGE_BLOCK
    blocks = 0 if small else (m - 1) // step
    if small:
        for i in range(m - 1):
            weights[i] = 1.0 / float((i + 1) * (m - 1 - i))
    for j in range(len(tied)):
        column, left, a, errors = columns[j], 0, 0, m
        fewest, top = m, 0.0
        if m >= LARGE_NODE:  # Counting is only quick if the step is a constant.
            fewest, top = _count_blocks(column, start, m, positives, gini, LARGE_BLOCK, counts)
        elif not small:
            fewest, top = _count_blocks(column, start, m, positives, gini, BLOCK, counts)
        elif gini:
            top = _top_score(column, start, m, positives, weights)
            if top < floor:
                continue
        else:
            fewest = _fewest_errors(column, start, m, positives)
            if fewest > best_errors:
                continue
            top = _top_score_with(fewest, column, start, m, positives, weights)
            if fewest == best_errors and top < floor:
                continue
        if not tied[j] and fewest <= best_errors:
            if fewest < best_errors:
                best_errors, floor, ceiling = fewest, 0.0, -1.0
            floor = max(floor, top * (1 - ROUNDING))
        for block in range(blocks + 1):
            if block < blocks:
                inside, least = counts[block], m
                if not gini:
                    high = 2 * a - left + inside
                    least = min(_errors(high, m, total), _errors(high - step, m, total))
                if least > best_errors or (
                    least == best_errors
                    and not _may_reach(floor, left, a, step, inside, m, positives)
                ):
                    left, a = left + step, a + inside
                    continue
            stop = left + step if block < blocks else m - 1
            while left < stop:
                a += column[u(start + left)] & 1
                left += 1
                if not gini:
                    errors = _errors(2 * a - left, m, total)
                    if errors > best_errors:
                        continue
                square, sizes = float(a * m - left * positives) ** 2, float(left * (m - left))
                if errors == best_errors and square < floor * sizes:
                    continue
                if tied[j]:
                    below, above = column[u(start + left - 1)] >> 1, column[u(start + left)] >> 1
                    if values[j, u(below)] == values[j, u(above)]:
                        continue
                score = square / sizes
                if errors == best_errors and score <= ceiling:
                    best = _exact_score(best_left, best_a, m, positives)
                    if not _exceeds(_exact_score(left, a, m, positives), best):
                        continue
                if (a == 0 and left == m - positives) or a == left == positives:
                    return j, left, a  # Both sides are pure.
                best_column, best_left, best_a, best_errors = j, left, a, errors
                ceiling = score * (1 + ROUNDING)
                floor = ceiling if m <= SMALL_NODE else score * (1 - ROUNDING)
    return best_column, best_left, best_a
