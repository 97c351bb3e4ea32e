"""Homework to print: one document with each student's sheet, and another with the key."""

from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from html import escape

from ...lessons import prose
from ...model import words
from .. import documents
from ..variants import Variant
from . import texts
from .assignment import Assignment, Drawn, repeats

_STYLE = "tools/homework_print.css"
_RANGE_DIGITS = 3
"""The ends of a key's range are written down to this significant digit of the tolerance."""


def sheets(assignment: Assignment, drawn: Drawn) -> bytes:
    """What students get. It holds no answer and no seed."""
    body = "".join(_sheet(assignment, drawn, student) for student in range(assignment.students))
    return documents.printable_page(f"Homework {assignment.label}", body, style=_STYLE)


def key(assignment: Assignment, drawn: Drawn) -> bytes:
    """What the teacher keeps: the seed, and each sheet's answers and worked solutions."""
    title = f"Key to homework {assignment.label}"
    exercises = "".join(
        f"<li>{escape(one.title)} (<code>{escape(one.name)}</code>). {repeats(variants)}</li>"
        for one, variants in drawn.items()
    )
    answers = "".join(_answers(assignment, drawn, one) for one in range(assignment.students))
    body = f"""<h1>{title}</h1>
<p>It has {words.count(assignment.students, "sheet")}. The seed <b>{assignment.seed}</b> gives them
again with these exercises, so keep it from the students.</p>
<ol>{exercises}</ol>
{answers}"""
    return documents.printable_page(title, body, style=_STYLE)


def _sheet(assignment: Assignment, drawn: Drawn, student: int) -> str:
    """It is a table, because a browser repeats a table's head on each printed page."""
    rows = "".join(
        f"<tr><td><h2>{position}. {escape(one.title)}</h2>"
        f"{texts.question(one.exercise, variants[student], assignment.lab_address)}"
        '<p class="answer">Answer <span class="blank"></span></p></td></tr>\n'
        for position, (one, variants) in enumerate(drawn.items(), start=1)
    )
    if papers := texts.cited_papers(rows):
        rows += f'<tr><td class="papers">{papers}</td></tr>'
    return f"""<table class="sheet" role="presentation">
<thead><tr><td><header><h1>Homework {assignment.label} · Sheet {student + 1}</h1>
<p>Name <span class="blank"></span></p></header></td></tr></thead>
<tbody>{rows}</tbody></table>
"""


def _answers(assignment: Assignment, drawn: Drawn, student: int) -> str:
    own = [variants[student] for variants in drawn.values()]
    rows = "".join(
        f"<tr><td>{position}</td><td>{variant.written_answer}</td>"
        f"<td>{' to '.join(accepted_range(variant))}</td></tr>"
        for position, variant in enumerate(own, start=1)
    )
    solutions = "".join(f"<li>{texts.solution(one, assignment.lab_address)}</li>" for one in own)
    return f"""<section class="key"><table><caption>Sheet {student + 1}</caption>
<tr><th>Exercise</th><th>Answer</th><th>Accept</th></tr>{rows}</table>
<details><summary>Worked solutions</summary><ol>{solutions}</ol></details></section>
"""


def accepted_range(variant: Variant) -> tuple[str, str]:
    """The lowest and the highest right answer. They are rounded inwards, so both are right."""
    answer, tolerance = (Decimal(f"{one:.15g}") for one in (variant.answer, variant.tolerance))
    place = Decimal(10) ** (tolerance.adjusted() + 1 - _RANGE_DIGITS)

    def written(end: Decimal, rounding: str) -> str:
        return prose.written(prose.Given((end / place).to_integral_value(rounding) * place))

    return written(answer - tolerance, ROUND_CEILING), written(answer + tolerance, ROUND_FLOOR)
