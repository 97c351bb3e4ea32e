"""Homework as Moodle XML: a category for each exercise, and a numerical question for each variant.

docs/homework.md lists what this relies on in Moodle.
"""

import html
import re

from core import InputError

from ..variants import Variant
from . import texts
from .assignment import Assignment, CourseExercise, Drawn, repeats

_MAX_TITLE_LENGTH = 200
"""Moodle keeps 255 characters of a name, and a title shares them with two numbers."""

_MIN_RELATIVE_TOLERANCE = 1e-12
_MIN_TOLERANCE = 1e-26
"""Moodle widens a tolerance by 10⁻¹⁴ of the answer, and at least 10⁻²⁸. These keep that to 1%."""

_HOW_TO_TYPE = "<p>Type a number such as 0.75, -3 or 2.5e-4, with no thousands separator.</p>"
_FORMULA_OR_TAG_OR_TEXT = re.compile(
    r"<math\b(?P<attributes>[^>]*)>.*?</math>|<[^>]*>|(?P<text>[^<]+)", re.DOTALL
)
_EMOTICON = re.compile(r"(?<!\\)\((?=[hny ]\))")
"""The bracket that opens one of Moodle's emoticons, such as the thumb in f(n)."""
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def quiz(assignment: Assignment, drawn: Drawn) -> bytes:
    """The file to import. Only the categories' descriptions hold the seed."""
    elements = []
    for position, (one, variants) in enumerate(drawn.items(), start=1):
        # Moodle strips from a name whatever looks like a tag, and sorts names as text.
        title = " ".join(one.title.split())[:_MAX_TITLE_LENGTH].replace("<", "＜")
        name = f"{_padded(position, largest=len(drawn))} {title}"
        description = f"Exercise {one.name}, drawn with the seed {assignment.seed}."
        description += f" {repeats(variants)}".rstrip()
        elements.append(_category(assignment, name, description))
        for student, variant in enumerate(variants, start=1):
            question_name = f"{name}, variant {_padded(student, largest=len(variants))}"
            elements.append(_question(assignment, one, variant, question_name))
    content = f'<?xml version="1.0" encoding="UTF-8"?>\n<quiz>\n{"".join(elements)}</quiz>\n'
    return content.encode()


def _padded(number: int, *, largest: int) -> str:
    return str(number).zfill(len(str(largest)))


def _category(assignment: Assignment, name: str, description: str) -> str:
    """In a category's path, a slash that belongs to a name is doubled."""
    path = f"$course$/top/Margin Lab homework {assignment.label}/{name.replace('/', '//')}"
    return f"""\
  <question type="category">
    <category>{_text(path)}</category>
    <info format="html">{_text(f"<p>{html.escape(description)}</p>")}</info>
  </question>
"""


def _question(assignment: Assignment, one: CourseExercise, variant: Variant, name: str) -> str:
    """Moodle's tolerance is absolute. The answer is not rounded, so it marks as the lab does."""
    if variant.tolerance < max(_MIN_RELATIVE_TOLERANCE * abs(variant.answer), _MIN_TOLERANCE):
        raise InputError(
            f"Moodle cannot mark the answer {variant.written_answer} of “{one.title}” to within "
            f"{one.exercise.tolerance}. Widen the tolerance, or ask for the answer's logarithm."
        )
    question = texts.question(one.exercise, variant, assignment.lab_address) + _HOW_TO_TYPE
    solution = texts.solution(variant, assignment.lab_address)
    return f"""\
  <question type="numerical">
    <name>{_text(name)}</name>
    <questiontext format="html">{_text(_for_filters(question))}</questiontext>
    <generalfeedback format="html">{_text(_for_filters(solution))}</generalfeedback>
    <defaultgrade>1</defaultgrade>
    <answer fraction="100">
      <text>{variant.answer:.15g}</text>
      <tolerance>{variant.tolerance:.15g}</tolerance>
    </answer>
  </question>
"""


def _text(content: str) -> str:
    """A text element. Moodle's docs ask for CDATA around HTML."""
    data = _NOT_IN_XML.sub("", content).replace("]]>", "]]]]><![CDATA[>")
    return f"<text><![CDATA[{data}]]></text>"


def _for_filters(markup: str) -> str:
    """Our HTML with TeX in place of MathML, and with nothing else that Moodle's filters change."""

    def convert(match: re.Match[str]) -> str:
        if match["attributes"]:
            converted = _tex(match["attributes"])
        elif match["text"]:
            # MathJax finds no delimiter that an element cuts in two.
            converted = re.sub(r"[\\$]", r'<span class="nolink">\g<0></span>', match["text"])
            converted = converted.replace("{", "&#123;")
        else:
            return match[0]
        return _EMOTICON.sub("&#40;", converted)

    return _FORMULA_OR_TAG_OR_TEXT.sub(convert, markup + texts.cited_papers(markup))


def _tex(attributes: str) -> str:
    """A formula's source, escaped as HTML, from the attributes of its math element."""
    (source,) = re.findall(r'alttext="([^"]*)"', attributes)
    # Inside \text, some versions of MathJax need \% and others show its backslash.
    source = re.sub(r"\\text\{([^{}]*?)\\?%\}", r"{\\text{\1}\\%}", source)
    # The filter escapes every tag from a { to the next }, so no brace may be left open.
    source = source.replace(r"\{", r"\&#123;")
    return rf"\[{source}\]" if 'display="block"' in attributes else rf"\({source}\)"
