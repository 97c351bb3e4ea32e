"""Markdown as HTML that is safe to put in a page: no tags, links or images get through."""

import re
from functools import lru_cache

from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin


def with_corrected_spacing(latex: str) -> str:
    """LaTeX with two corrections to the spacing that a browser would give its MathML."""
    spaced_log = re.sub(r"\\log (?=\w)", r"\\log\\,", latex)
    plain_bar = r"(?<!\\)(?<!\\left)(?<!\\right)\|"  # The bars of |x| are no operators.
    return re.sub(plain_bar, r"\\text{|}", spaced_log)


@lru_cache(maxsize=256)
def _mathml(latex: str) -> str:
    return convert(with_corrected_spacing(latex))


def _parser() -> MarkdownIt:
    parser = MarkdownIt("js-default", {"html": False})
    return parser.disable(["link", "image", "autolink", "reference"])


_WITHOUT_MATH = _parser()
_WITH_MATH = _parser().use(
    dollarmath_plugin, renderer=lambda latex, _: _mathml(latex), allow_labels=False
)


def html(markdown: str) -> str:
    """Markdown that may hold a user's text. A $ is a dollar sign."""
    return _WITHOUT_MATH.render(markdown)


def plain_text(markdown: str) -> str:
    """One paragraph for a terminal, without its markup."""
    (line,) = _WITHOUT_MATH.parseInline(markdown)
    return "".join(token.content for token in line.children or ())


def escape(text: str) -> str:
    """Plain text as Markdown that shows it unchanged."""
    return re.sub(r"[\\`*_\[\]<&~]", r"\\\g<0>", text)


def html_with_math(markdown: str) -> str:
    """Our own Markdown, with LaTeX between $ signs. A user's text must be in a code span."""
    return _WITH_MATH.render(markdown)


formula = lru_cache(maxsize=64)(html_with_math)
"""The same, for text that every frame of a view repeats."""
