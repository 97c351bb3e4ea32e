"""A refusal on the page: what is wrong, and the controls that get past it."""

import re
from collections.abc import Callable, Sequence

import streamlit as st

from core.data.errors import Cause, TableError

from ..words import as_code
from .inputs import Inputs
from .pipeline import TooManyFeatures, wanted_features
from .views import some_names

_QUOTED = re.compile(r"""(?<!\w)('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")""")
_PROSE = re.compile(r"[\w ,.;:()'=±×+-]*")


def as_markdown(problem: str) -> str:
    """A message of `core`, which quotes the user's words, with those words as code spans."""
    pieces = _QUOTED.split(problem)
    if not all(map(_PROSE.fullmatch, pieces[::2])):
        return as_code(problem, 1000)
    pieces[1::2] = [as_code(re.sub(r"\\([\\'])", r"\1", one[1:-1])) for one in pieces[1::2]]
    return "".join(pieces)


def show(inputs: Inputs, refusal: ValueError) -> None:
    remedies: Sequence[Callable[[Inputs], None]]
    if isinstance(refusal, TableError):
        problem, remedies = refusal.problem, _REMEDIES[refusal.cause]
    elif isinstance(refusal, TooManyFeatures):
        problem, remedies = str(refusal), (_use_the_first, Inputs.features)
    else:
        problem, remedies = str(refusal), _COLUMNS if inputs.progress.table else ()
    st.warning(as_markdown(problem))
    with st.container(key="remedies", width=480):
        for remedy in remedies:
            remedy(inputs)
        st.caption("Or correct the file, and upload it again.")


def _wanted(inputs: Inputs) -> tuple[str, ...]:
    table = inputs.progress.table
    return wanted_features(table, inputs.space.choices) if table else ()


def _offer(inputs: Inputs, label: str, features: Sequence[str]) -> None:
    """A button that chooses these features, unless there are none."""
    if features:
        st.button(label, on_click=lambda: inputs.space.choose(features=tuple(features)))


def _numeric(inputs: Inputs) -> list[str]:
    columns = inputs.progress.table.columns if inputs.progress.table else ()
    numeric = {column.name for column in columns if column.numeric}
    return [name for name in _wanted(inputs) if name in numeric]


def _leave_out_column(inputs: Inputs) -> None:
    name, wanted = getattr(inputs.progress.refusal, "column", None), _wanted(inputs)
    if name in wanted:
        _offer(inputs, f"Leave out {as_code(name)}", [one for one in wanted if one != name])


def _leave_out_text(inputs: Inputs) -> None:
    numeric = _numeric(inputs)
    if not numeric:
        st.markdown("No chosen feature is a column of numbers.")
        inputs.features()
    elif len(others := sorted(set(_wanted(inputs)) - set(numeric))) > 1:
        _offer(inputs, f"Leave out all that are not numbers: {some_names(others)}", numeric)


def _keep_all(inputs: Inputs) -> None:
    _offer(inputs, "Keep such columns, named by their position", _wanted(inputs))


def _use_the_first(inputs: Inputs) -> None:
    assert isinstance(inputs.progress.refusal, TooManyFeatures)
    first = _numeric(inputs)[: inputs.progress.refusal.allowed]
    _offer(inputs, f"Use the first {len(first):,} columns of numbers", first)


def _empty(inputs: Inputs) -> None:
    for remedy in (_leave_out_column, *_COLUMNS) if inputs.progress.table else _LAYOUT:
        remedy(inputs)


_LAYOUT = (Inputs.separator, Inputs.header_row)
_COLUMNS = (Inputs.label, Inputs.positive, Inputs.features)
_REMEDIES: dict[Cause, Sequence[Callable[[Inputs], None]]] = {
    "encoding": (Inputs.encoding,),
    "empty": (_empty,),
    "separator": (Inputs.separator,),
    "quotes": (Inputs.separator,),
    "no_header": (Inputs.header_row,),
    "too_wide": (Inputs.separator,),
    "ragged": (Inputs.bad_rows, *_LAYOUT),
    "repeated_header": (Inputs.bad_rows, Inputs.header_row),
    "repeated_name": (_keep_all, Inputs.features),
    "unnamed": (_leave_out_column, _keep_all),
    "unknown_column": _COLUMNS,
    "no_features": _LAYOUT,
    "label_as_feature": _COLUMNS,
    "text": (_leave_out_column, _leave_out_text, Inputs.label),
    "date": (_leave_out_column, _leave_out_text),
    "decimal": (Inputs.decimal, _leave_out_column),
    "missing": (Inputs.missing, _leave_out_column),
    "infinite": (Inputs.missing, _leave_out_column),
    "one_class": (Inputs.label,),
    "many_classes": (Inputs.positive, Inputs.label),
    "unknown_class": (Inputs.positive, Inputs.label),
}
