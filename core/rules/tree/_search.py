"""Find a node's best split exactly, by branch and bound over its sorted columns.

Splits are ordered by fewest errors, then by highest Gini score (see `_criteria`), then by lowest
column and threshold. Under the Gini criterion, errors play no part: every split is given the node's
size as its errors. A *cut* is a position in a sorted column, after which the rows go right.

A cheap first pass over each column (`_score_bounds`) lets the search skip the whole column in a
small node, and most blocks of rows in a larger one. Scores are compared as floats, and again as
exact fractions where rounding could decide. So the result is that of an exhaustive search.
"""

from typing import Any

from numpy import uint64 as unsigned

from ..._jit import helper
from ._criteria import exact_score, is_greater, split_errors
from ._score_bounds import (
    block_may_reach,
    count_blocks,
    fewest_errors,
    fewest_errors_in_block,
    highest_score,
    highest_score_with_errors,
)

Array = Any

SCORE_RTOL = 1e-14
"""Float scores that are relatively closer than this may be in the wrong order. A score carries a
few roundings of 10⁻¹⁶ each, so this leaves a wide margin."""

SMALL_NODE = 200
"""The most rows in a small node. In a node of m rows, unequal scores differ relatively by at least
64/m⁶, which is 10⁻¹² here. So in a small node, scores within `SCORE_RTOL` are exactly equal."""

BLOCK_SIZE = 16
"""The rows in a block. Longer blocks are quicker to count, but their bounds exclude less. This and
the next two values are empirical, and affect only the speed."""

LARGE_NODE = 8192
LARGE_BLOCK_SIZE = 64
"""The rows in a block, in nodes of at least `LARGE_NODE` rows."""


@helper
def _first_pass(
    column: Array,
    start: int,
    size: int,
    positives: int,
    gini: bool,
    best_errors: int,
    block_positives: Array,
    size_weights: Array,
) -> tuple[int, float]:
    """The errors and score of a column's best cut, ignoring ties among its values.

    In a small node that is the best of all cuts, but the score is left at 0 if the errors exceed
    ``best_errors``. In a larger node it is the best cut at the end of a block, and
    ``block_positives`` is filled in.
    """
    # There are two calls because the count is only fast if the block size is a constant.
    if size >= LARGE_NODE:
        return count_blocks(column, start, size, positives, gini, LARGE_BLOCK_SIZE, block_positives)
    if size > SMALL_NODE:
        return count_blocks(column, start, size, positives, gini, BLOCK_SIZE, block_positives)
    if gini:
        return size, highest_score(column, start, size, positives, size_weights)
    errors = fewest_errors(column, start, size, positives)
    if errors > best_errors:
        return errors, 0.0
    return errors, highest_score_with_errors(errors, column, start, size, positives, size_weights)


@helper
def best_split(
    values: Array,
    has_ties: Array,
    columns: Array,
    start: int,
    size: int,
    positives: int,
    gini: bool,
    block_positives: Array,
    size_weights: Array,
) -> tuple[int, int, int]:
    """The best split of the node that owns ``columns[:, start : start + size]``.

    The node has ``positives`` positive rows, and the other arguments are those of `_growth.grow`.
    Returns the column, and the number of rows and of positives that go left. The column is −1 if
    all the rows are identical.
    """
    best_column = -1
    best_left_size = 0
    best_left_positives = 0
    best_errors = size
    # Among splits with best_errors, a score below the first of these cannot win, and a score above
    # the second surely beats the best split so far. Between them, exact fractions decide.
    loses_below = 0.0
    wins_above = -1.0

    is_small = size <= SMALL_NODE
    node_label_sum = 2 * positives - size
    block_size = BLOCK_SIZE if size < LARGE_NODE else LARGE_BLOCK_SIZE
    whole_blocks = 0 if is_small else (size - 1) // block_size  # There are size − 1 cuts.
    if is_small:
        for i in range(size - 1):
            size_weights[i] = 1.0 / float((i + 1) * (size - 1 - i))

    for j in range(len(has_ties)):
        column = columns[j]
        pass_errors, pass_score = _first_pass(
            column, start, size, positives, gini, best_errors, block_positives, size_weights
        )
        if is_small and (
            pass_errors > best_errors or (pass_errors == best_errors and pass_score < loses_below)
        ):
            continue
        if not has_ties[j] and pass_errors <= best_errors:
            # Without ties the first pass's cut is allowed, so the winner is at least as good.
            if pass_errors < best_errors:
                best_errors = pass_errors
                loses_below = 0.0
                wins_above = -1.0
            loses_below = max(loses_below, pass_score * (1 - SCORE_RTOL))

        left_size = 0
        left_positives = 0
        errors = size
        for block in range(whole_blocks + 1):  # The last turn takes the rows that remain.
            if block < whole_blocks:
                in_block = block_positives[block]
                block_errors = size
                if not gini:
                    block_errors = fewest_errors_in_block(
                        left_size, left_positives, block_size, in_block, size, positives
                    )
                if block_errors > best_errors or (
                    block_errors == best_errors
                    and not block_may_reach(
                        loses_below,
                        left_size,
                        left_positives,
                        block_size,
                        in_block,
                        size,
                        positives,
                    )
                ):
                    left_size += block_size
                    left_positives += in_block
                    continue

            last_cut = left_size + block_size if block < whole_blocks else size - 1
            while left_size < last_cut:
                left_positives += column[unsigned(start + left_size)] & 1
                left_size += 1
                if not gini:
                    errors = split_errors(2 * left_positives - left_size, size, node_label_sum)
                    if errors > best_errors:
                        continue
                numerator = float(left_positives * size - left_size * positives) ** 2
                denominator = float(left_size * (size - left_size))
                if errors == best_errors and numerator < loses_below * denominator:
                    continue
                if has_ties[j]:
                    last_left_row = column[unsigned(start + left_size - 1)] >> 1
                    first_right_row = column[unsigned(start + left_size)] >> 1
                    if values[j, unsigned(last_left_row)] == values[j, unsigned(first_right_row)]:
                        continue
                score = numerator / denominator
                if errors == best_errors and score <= wins_above:
                    best = exact_score(best_left_size, best_left_positives, size, positives)
                    candidate = exact_score(left_size, left_positives, size, positives)
                    if not is_greater(candidate, best):
                        continue

                negatives_go_left = left_positives == 0 and left_size == size - positives
                positives_go_left = left_positives == left_size == positives
                if negatives_go_left or positives_go_left:  # Nothing beats two pure children.
                    return j, left_size, left_positives
                best_column = j
                best_left_size = left_size
                best_left_positives = left_positives
                best_errors = errors
                wins_above = score * (1 + SCORE_RTOL)
                # In a small node a score this close is an exact tie, which the earlier split wins.
                loses_below = wins_above if is_small else score * (1 - SCORE_RTOL)
    return best_column, best_left_size, best_left_positives
