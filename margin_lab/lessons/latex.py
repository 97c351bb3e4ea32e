"""A teacher's LaTeX as MathML that is safe to put in a page.

latex2mathml's own output is not. It unescapes its XML, so that \\text{<img …>} becomes a tag, and
\\href, \\style and \\class become attributes. So only its tree is used, and is written out here
from a list of elements and attributes. Macros are refused, since they can expand without limit.
"""

import html
import re
from functools import lru_cache
from xml.etree.ElementTree import Element

from latex2mathml import commands
from latex2mathml.converter import convert_to_element
from latex2mathml.symbols_parser import convert_symbol

from core import InputError

from ..model.markup import with_corrected_spacing
from ..model.words import as_code

MAX_LENGTH = 1000

_REFUSED = re.compile(
    r"\\(?:(?:re)?new(?:command|environment)|def|DeclareMathOperator|href|style|class)(?![a-zA-Z])"
)
_ELEMENTS = frozenset({
    "math", "mrow", "mi", "mn", "mo", "mtext", "mspace", "mstyle", "mpadded", "mphantom", "mfrac",
    "msqrt", "mroot", "msub", "msup", "msubsup", "munder", "mover", "munderover", "mtable", "mtr",
    "mtd",
})  # fmt: skip
_ATTRIBUTES = frozenset({
    "display", "displaystyle", "scriptlevel", "mathvariant", "stretchy", "fence", "form", "largeop",
    "movablelimits", "accent", "accentunder", "linethickness", "lspace", "rspace", "minsize",
    "maxsize", "width", "columnalign", "alttext",
})  # fmt: skip
_CHARACTER_REFERENCE = re.compile(r"&#x[0-9A-Fa-f]{1,6};")
_COMMANDS = frozenset(name for name in vars(commands).values() if isinstance(name, str))


def is_command(name: str) -> bool:
    """Whether this is a command of LaTeX, with its backslash."""
    return name in _COMMANDS or name in commands.FUNCTIONS or convert_symbol(name) is not None


@lru_cache(maxsize=512)
def mathml(latex: str, *, is_displayed: bool = False) -> str:
    """The formula, in a line of text or on a line of its own. An InputError is in Markdown."""
    if len(latex) > MAX_LENGTH:
        raise InputError(f"a formula can have {MAX_LENGTH:,} characters. Is a `$` missing?")
    if refused := _REFUSED.search(latex):
        raise InputError(f"a formula cannot use {as_code(refused[0])}. Write it without.")
    unescaped = re.sub(r"\\.", "", latex)
    if "%" in re.sub(r"\\text\{[^}]*\}|\\.", "", latex):
        raise InputError("in a formula, `%` hides all that follows it. Write `\\%`.")
    cause = f"the formula {as_code(latex)} cannot be read. Check its braces and arguments."
    if unescaped.count("{") != unescaped.count("}"):
        raise InputError(cause)
    try:
        display = "block" if is_displayed else "inline"
        root = convert_to_element(with_corrected_spacing(latex), display=display)
        root.set("alttext", latex)  # Homework for Moodle takes the TeX from here.
        return _written(root)
    except InputError:
        raise
    except Exception:  # The library's errors have no common class, and some are Python's own.
        raise InputError(cause) from None


def _written(element: Element) -> str:
    """Of an element that is not listed, such as a box, only the content is kept."""
    text = _CHARACTER_REFERENCE.sub(lambda match: html.unescape(match[0]), element.text or "")
    if element.tag == "mi" and re.match(r"\\[a-zA-Z]", text):
        raise InputError(f"{as_code(text)} is not a command that a formula can use.")
    tag = element.tag if element.tag in _ELEMENTS else "mrow"
    attributes = "".join(
        f' {name}="{html.escape(value)}"' for name, value in element.items() if name in _ATTRIBUTES
    )
    return f"<{tag}{attributes}>{html.escape(text)}{''.join(map(_written, element))}</{tag}>"
