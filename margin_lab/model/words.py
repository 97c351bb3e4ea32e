"""Numbers and users' text, as they go into a sentence."""

import math
import re
from collections.abc import Iterable

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def figure(value: float, digits: int = 3) -> str:
    """A number to a few significant digits, with a power of ten if it is tiny or huge.

    >>> figure(0.012345), figure(2.5e-7), figure(12345.6), figure(0.0)
    ('0.0123', '2.5×10⁻⁷', '12,300', '0')
    """
    if math.isinf(value):
        return "∞"
    rounded = float(f"{value:.{digits}g}") + 0.0  # The sum turns −0.0 into 0.0.
    if rounded == 0 or 1e-4 <= abs(rounded) < 1e6:
        return f"{rounded:,g}".replace("-", "−")
    mantissa, power = f"{rounded:.{digits - 1}e}".split("e")
    return f"{float(mantissa):g}×{power_of_ten(int(power))}".replace("-", "−")


def power_of_ten(exponent: int) -> str:
    return "10" + str(exponent).translate(_SUPERSCRIPTS)


def percent(share: float) -> str:
    return f"{100 * share:.1f}%"


def count(number: float, one: str, many: str = "") -> str:
    """A number with its noun.

    >>> count(1, "leaf", "leaves"), count(1200, "cell")
    ('1 leaf', '1,200 cells')
    """
    return f"{int(number):,} {one if number == 1 else many or one + 's'}"


def leaf_count(number: float) -> str:
    return count(number, "leaf", "leaves")


def listed(items: Iterable[str]) -> str:
    """One or more items, as a sentence lists them.

    >>> listed(["A"]), listed(["A", "B"]), listed(["A", "B", "C"])
    ('A', 'A and B', 'A, B and C')
    """
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last


def as_code(text: object, longest: int = 60) -> str:
    """A user's text as a Markdown code span of at most ``longest`` characters: it stays text."""
    line = "".join(character if character.isprintable() else " " for character in str(text))
    if len(line) > longest:
        line = line[: longest - 1] + "…"
    # Streamlit swaps this prefix for an icon's before it parses Markdown, even in a code span.
    line = line.replace(":material/", ":\u2060material/")
    most_backticks = max(map(len, re.findall("`+", line)), default=0)
    fence = "`" * (most_backticks + 1)
    return f"{fence} {line} {fence}" if line.strip() else "(blank)"
