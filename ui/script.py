"""A view's own steps, written out as a script with its settings."""

import inspect
import textwrap
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any

from .compute import inputs
from .controls import Settings
from .view import Step, View

_IMPORTS = {"np.": "import numpy as np", "pd.": "import pandas as pd", "core.": "import core"}


def script(view: View, settings: Settings) -> str:
    """Python that prints the view's ``table``."""
    given = inputs(settings)
    values = [f"{name} = {_literal(given[name])}" for name in sorted(view.inputs & set(given))]
    study = [_body(view.study), "rows = study.run()"] if view.study else []
    text = "\n".join([*values, "", *study, *map(_body, view.steps), "print(table)", ""])
    imports = [line for prefix, line in _IMPORTS.items() if prefix in text]
    return "\n".join([*imports, "", text])


@cache
def _body(step: Step) -> str:
    source = inspect.getsource(step)
    return textwrap.dedent(source[source.index("Values:\n") + 8 : source.rindex("\n    return ")])


def _literal(value: Any, depth: int = 0) -> str:
    if is_dataclass(value):
        parts = [f"{one.name}={_literal(getattr(value, one.name), 1)}" for one in fields(value)]
        inside = ", ".join(parts) if depth else "".join(f"\n    {part}," for part in parts) + "\n"
        return f"core.{type(value).__name__}({inside})"
    if isinstance(value, tuple):
        return f"({', '.join(_literal(item, 1) for item in value)}{',' * (len(value) == 1)})"
    return repr(value)
