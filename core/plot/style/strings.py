"""Text as it goes into a chart."""

import html

FONT_SIZE = 15
"""In pixels. The other sizes in a chart are given relative to it."""

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def escape(text: object) -> str:
    """A user's text, escaped so that Plotly reads no tag, hover template or LaTeX in it."""
    return html.escape(str(text), quote=False).replace("%", "&#37;").replace("$", "&#36;")


def shorten(name: object, max_length: int = 28) -> str:
    """A name on one line, cut in the middle, since similar names often differ at the end."""
    one_line = " ".join(str(name).split())
    if len(one_line) <= max_length:
        return one_line
    head = max_length // 2
    tail = max_length - head - 1
    return f"{one_line[:head]}…{one_line[-tail:]}"


def subscript(number: int) -> str:
    """A whole number in Unicode's subscript digits."""
    return str(number).translate(_SUBSCRIPTS)
