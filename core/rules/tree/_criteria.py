"""The two splitting criteria, as functions of the counts on the left of a split.

Let a node have m rows, P of them positive, and let a split send l rows to the left, a of them
positive. In the code these are ``size``, ``positives``, ``left_size`` and ``left_positives``.

- The split's *imbalance* is a·m − l·P. It is 0 if both sides have the node's share of positives.
- Its *Gini score* is imbalance² / (l·(m − l)), which is proportional to the fall in Gini impurity.
- The *label sum* of some rows is their positives minus their negatives. A majority vote on k rows
  with label sum t makes (k − |t|)/2 errors.
"""

from ..._jit import helper

MixedFraction = tuple[int, int, int]
"""(whole, numerator, denominator), with 0 ≤ numerator < denominator."""


@helper
def split_errors(left_label_sum: int, size: int, node_label_sum: int) -> int:
    """The training errors of a majority vote on each side of a split, added together.

    This is concave in ``left_label_sum``, so over a range of sums it is least at an end.
    """
    right_label_sum = node_label_sum - left_label_sum
    return (size - abs(left_label_sum) - abs(right_label_sum)) >> 1


@helper
def exact_score(left_size: int, left_positives: int, size: int, positives: int) -> MixedFraction:
    """a²/l + (P − a)²/(m − l), which orders one node's splits as the Gini score does, exactly.

    No intermediate value exceeds m², so 64-bit integers are enough.
    """
    right_size = size - left_size
    right_positives = positives - left_positives
    left_square = left_positives * left_positives
    right_square = right_positives * right_positives
    denominator = left_size * right_size
    remainder = (left_square % left_size) * right_size + (right_square % right_size) * left_size
    whole = left_square // left_size + right_square // right_size + remainder // denominator
    return whole, remainder % denominator, denominator


@helper
def is_greater(first: MixedFraction, second: MixedFraction) -> bool:
    """Whether ``first`` > ``second``, by comparing their continued fractions.

    Cross-multiplying could overflow. While the whole parts agree, both fractional parts are
    inverted instead, which reverses their order, so the two numbers also change places.
    """
    whole, numerator, denominator = first
    other_whole, other_numerator, other_denominator = second
    while whole == other_whole and numerator > 0 and other_numerator > 0:
        inverse = (denominator // numerator, denominator % numerator, numerator)
        whole, numerator, denominator = (
            other_denominator // other_numerator,
            other_denominator % other_numerator,
            other_numerator,
        )
        other_whole, other_numerator, other_denominator = inverse
    return whole > other_whole or (whole == other_whole and numerator > other_numerator)
