"""Cheap passes over a sorted column, which let `best_split` skip most candidate splits.

In every function, the node is the ``size`` entries of ``column`` from position ``start``, and
``positives`` of them are positive. `_criteria` defines the imbalance, score and label sum. These
passes read only labels, so they also count cuts between equal values, which are not allowed.
"""

from typing import Any

from numpy import uint64 as unsigned

from ..._jit import helper
from ._criteria import split_errors

Array = Any


@helper
def highest_score(
    column: Array, start: int, size: int, positives: int, size_weights: Array
) -> float:
    """The highest Gini score of any cut, by a loop without branches.

    ``size_weights[l − 1]`` is 1/(l·(size − l)).
    """
    highest = 0.0
    imbalance = 0
    for i in range(size - 1):
        imbalance += (column[unsigned(start + i)] & 1) * size - positives
        score = float(imbalance) * float(imbalance) * size_weights[i]
        highest = score if score > highest else highest
    return highest


@helper
def fewest_errors(column: Array, start: int, size: int, positives: int) -> int:
    """The fewest errors of any cut, which occur at an extreme of the running label sum.

    The extremes start at 0, which stands for not splitting. No cut makes more errors than that.
    """
    label_sum = 0
    lowest = 0
    highest = 0
    for i in range(size - 1):
        label_sum += 2 * (column[unsigned(start + i)] & 1) - 1
        lowest = min(lowest, label_sum)
        highest = max(highest, label_sum)
    node_label_sum = 2 * positives - size
    return min(
        split_errors(lowest, size, node_label_sum), split_errors(highest, size, node_label_sum)
    )


@helper
def highest_score_with_errors(
    errors: int, column: Array, start: int, size: int, positives: int, size_weights: Array
) -> float:
    """As `highest_score`, among the cuts that make exactly this many errors."""
    highest = 0.0
    imbalance = 0
    label_sum = 0
    for i in range(size - 1):
        label = column[unsigned(start + i)] & 1
        imbalance += label * size - positives
        label_sum += 2 * label - 1
        qualifies = split_errors(label_sum, size, 2 * positives - size) == errors
        counted = imbalance * qualifies
        score = float(counted) * float(counted) * size_weights[i]
        highest = score if score > highest else highest
    return highest


@helper
def count_blocks(
    column: Array,
    start: int,
    size: int,
    positives: int,
    gini: bool,
    block_size: int,
    block_positives: Array,
) -> tuple[int, float]:
    """Write the number of positives in each whole block of rows to ``block_positives``.

    Returns the errors and the score of the best cut at the end of a block. Under the Gini
    criterion, errors are given as ``size``.
    """
    best_errors = size
    best_score = 0.0
    left_positives = 0
    for block in range((size - 1) // block_size):
        in_block = 0
        for i in range(block_size):
            in_block += column[unsigned(start + block * block_size + i)] & 1
        block_positives[block] = in_block
        left_positives += in_block
        left_size = (block + 1) * block_size
        if not gini:
            errors = split_errors(2 * left_positives - left_size, size, 2 * positives - size)
            if errors > best_errors:
                continue
            if errors < best_errors:
                best_errors = errors
                best_score = 0.0
        imbalance = left_positives * size - left_size * positives
        best_score = max(best_score, float(imbalance) ** 2 / float(left_size * (size - left_size)))
    return best_errors, best_score


@helper
def fewest_errors_in_block(
    left_size: int, left_positives: int, block_size: int, in_block: int, size: int, positives: int
) -> int:
    """A lower bound on the errors of the cuts in a block, whatever the order of its labels.

    The block follows the first ``left_size`` rows, and holds ``in_block`` positives.
    """
    highest_sum = 2 * left_positives - left_size + in_block  # All its positives come first.
    lowest_sum = highest_sum - block_size  # All its negatives come first.
    node_label_sum = 2 * positives - size
    return min(
        split_errors(highest_sum, size, node_label_sum),
        split_errors(lowest_sum, size, node_label_sum),
    )


@helper
def block_may_reach(
    score: float,
    left_size: int,
    left_positives: int,
    block_size: int,
    in_block: int,
    size: int,
    positives: int,
) -> bool:
    """Whether an upper bound on the Gini scores of the cuts in such a block reaches ``score``.

    The bound is the largest possible squared imbalance over the smallest denominator.
    """
    imbalance = left_positives * size - left_size * positives
    positives_first = imbalance + in_block * (size - positives)
    negatives_first = imbalance - (block_size - in_block) * positives
    largest_imbalance = max(positives_first, -negatives_first)
    first_cut = left_size + 1
    last_cut = left_size + block_size
    smallest_denominator = min(first_cut * (size - first_cut), last_cut * (size - last_cut))
    return float(largest_imbalance) ** 2 >= score * smallest_denominator
