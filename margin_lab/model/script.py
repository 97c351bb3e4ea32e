"""A view's own functions, written out as a script with its settings."""

import ast
import inspect
import sys
import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields
from functools import cache
from types import ModuleType
from typing import Any

import core

from .control_types import Settings
from .controls import distribution
from .view import View, arguments

_SHOW = """def show(report):
    for name, value in vars(report).items():
        if isinstance(value, pd.DataFrame):
            print(f"{name}:", value.to_string(), sep="\\n")
    for name, value in vars(report).items():
        if np.isscalar(value):
            print(name, "=", value)"""
_ALWAYS = ("import numpy as np", "import pandas as pd", "import core")


def script(
    view: View[Any],
    settings: Settings,
    given: Mapping[str, str] | None = None,
    kept: Sequence[Settings] = (),
    chunks: int | None = None,
) -> str:
    """Python that computes the view's report, prints its numbers and builds its figures.

    ``given`` has source text for parameters that no setting supplies, such as a table to read.
    ``kept`` holds setting A, if the view is compared with one. With ``chunks``, a study stops
    after that many, as the one on the page did.
    """
    functions = (*([view.study] if view.study else []), view.compute, *view.plots)
    imports, definitions = _closure(functions)
    if chunks is not None:
        imports = sorted({*imports, "import itertools"}, key=_import_order)
    lines = [line for one in kept for line in _run(view, one, "kept", {})]
    lines += _run(view, settings, "report", given or {}, chunks)
    drawings = [f"{plot.__name__}(report)" for plot in view.plots]
    if kept:
        drawings = [
            f"*core.plot.compare({one.replace('(report', '(kept')}, {one})" for one in drawings
        ]
    lines.append(f"figures = [{', '.join(drawings)}]  # Open one with figures[0].show()\n")
    return "\n\n\n".join(["\n".join(imports), *definitions, _SHOW, "\n".join(lines)])


def _run(
    view: View[Any],
    settings: Settings,
    name: str,
    given: Mapping[str, str],
    chunks: int | None = None,
) -> list[str]:
    lines, given = [], {"P": "P", **given}
    if "P" in view.inputs:
        lines.append(f"P = {_literal(distribution(settings))}")
    if view.study:
        study = _call(view.study, settings, given)
        if chunks is None:
            lines.append(f"rows = {study}.run()")
        else:
            lines += [
                f"study = {study}",
                "# The part that the page had drawn. For all of it, use rows = study.run().",
                f"rows = pd.concat(itertools.islice(study, {chunks}), ignore_index=True)",
            ]
        given["rows"] = "rows"
    return [*lines, f"{name} = {_call(view.compute, settings, given)}", f"show({name})", ""]


def _call(function: Callable[..., Any], settings: Settings, given: Mapping[str, str]) -> str:
    values = arguments(function, settings, **given)
    listed = (f"{name}={given.get(name) or _literal(one, 1)}" for name, one in values.items())
    return f"{function.__name__}({', '.join(listed)})"


@cache
def _closure(functions: tuple[Callable[..., Any], ...]) -> tuple[list[str], list[str]]:
    """The imports and definitions that these functions need, each after those that it uses."""
    imports, definitions = set(_ALWAYS), dict[str, str]()

    def visit(name: str, thing: Any) -> None:
        home = getattr(thing, "__module__", "") if callable(thing) else ""
        if isinstance(thing, ModuleType):
            imports.add(f"import {thing.__name__}" + f" as {name}" * (name != thing.__name__))
        elif home.startswith("margin_lab."):
            if name not in definitions:
                define(name, inspect.getsource(thing), vars(sys.modules[home]))
        elif home:
            imports.add(f"from {_public_home(name, home)} import {name}")
        else:
            definitions.setdefault(name, f"{name} = {_literal(thing, 1)}")

    def define(name: str, source: str, scope: Mapping[str, Any]) -> None:
        definitions[name] = ""  # So that a name that uses itself is visited once.
        tree = ast.parse(textwrap.dedent(source))
        names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
        local = {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}
        local |= {node.id for node in names if isinstance(node.ctx, ast.Store)}
        for node in names:
            if node.id in scope and node.id not in local:
                visit(node.id, scope[node.id])
        del definitions[name]
        definitions[name] = source.rstrip()

    for function in functions:
        visit(function.__name__, function)
    return sorted(imports, key=_import_order), [*definitions.values()]


def _import_order(line: str) -> tuple[bool, str]:
    return line == "import core", line


def _public_home(name: str, module: str) -> str:
    """The shortest start of a module's path that offers the name."""
    parts = module.split(".")
    starts = (".".join(parts[:end]) for end in range(1, len(parts) + 1))
    return next(start for start in starts if hasattr(sys.modules[start], name))


def _literal(value: Any, depth: int = 0) -> str:
    if isinstance(value, core.MarginDistribution) and not depth:
        inside = "".join(
            f"\n    {one.name}={_literal(getattr(value, one.name), 1)}," for one in fields(value)
        )
        return f"core.MarginDistribution({inside}\n)"
    if isinstance(value, tuple):
        return f"({', '.join(_literal(item, 1) for item in value)}{',' * (len(value) == 1)})"
    return ("core." if type(value).__module__.startswith("core.") else "") + repr(value)
