"""What the Code button shows: a view's own functions, written out as a script with its settings.

The functions' source is read with `inspect`. Each global name that they use is followed: one that
the dashboard defines is copied into the script too, and any other is imported.
"""

import ast
import inspect
import sys
import textwrap
from collections.abc import Callable, Mapping
from dataclasses import fields
from functools import cache
from types import ModuleType
from typing import Any

import core

from .control_types import Settings
from .controls import distribution
from .view import View, arguments

_SHOW_FUNCTION = """def show(report):
    for name, value in vars(report).items():
        if isinstance(value, pd.DataFrame):
            print(f"{name}:", value.to_string(), sep="\\n")
    for name, value in vars(report).items():
        if np.isscalar(value):
            print(name, "=", value)"""
_STANDARD_IMPORTS = ("import numpy as np", "import pandas as pd", "import core")


def script(
    view: View[Any],
    settings: Settings,
    *,
    expressions: Mapping[str, str] | None = None,
    pinned: Settings | None = None,
    chunks: int | None = None,
) -> str:
    """Python that computes the view's report, prints its numbers and builds its figures.

    ``expressions`` has source text for parameters that no setting supplies, such as a table to
    read. ``pinned`` is setting A, if the view is compared with one. With ``chunks``, a study stops
    after that many, as the one on the page did. With 0, an optional study is left out.
    """
    study = None if chunks == 0 else view.study
    imports, definitions = _dependencies(tuple(filter(None, (study, view.compute, *view.plots))))
    if chunks:
        imports = sorted({*imports, "import itertools"}, key=_import_order)

    lines = []
    if pinned is not None:
        lines += _report_lines(view, pinned, variable="kept", expressions={}, chunks=0)
    lines += _report_lines(
        view, settings, variable="report", expressions=expressions or {}, chunks=chunks
    )
    names = [plot.__name__ for plot in view.plots]
    if pinned is None:
        figures = [f"{name}(report)" for name in names]
    else:
        figures = [f"*core.plot.compare({name}(kept), {name}(report))" for name in names]
    lines.append(f"figures = [{', '.join(figures)}]  # Open one with figures[0].show()\n")
    return "\n\n\n".join(["\n".join(imports), *definitions, _SHOW_FUNCTION, "\n".join(lines)])


def _report_lines(
    view: View[Any],
    settings: Settings,
    *,
    variable: str,
    expressions: Mapping[str, str],
    chunks: int | None = None,
) -> list[str]:
    """The lines that compute one report, assign it to ``variable``, and print it."""
    lines = []
    expressions = {"P": "P", **expressions}
    if "P" in view.inputs:
        lines.append(f"P = {_distribution_source(distribution(settings))}")
    if view.study and chunks != 0:
        study = _call_source(view.study, settings, expressions)
        if chunks is None:
            lines.append(f"rows = {study}.run()")
        else:
            lines += [
                f"study = {study}",
                "# The part that the page had drawn. For all of it, use rows = study.run().",
                f"rows = pd.concat(itertools.islice(study, {chunks}), ignore_index=True)",
            ]
        expressions["rows"] = "rows"
    report = _call_source(view.compute, settings, expressions)
    return [*lines, f"{variable} = {report}", f"show({variable})", ""]


def _call_source(
    function: Callable[..., Any], settings: Settings, expressions: Mapping[str, str]
) -> str:
    """A call of the function, with each argument as its expression or else as a literal."""
    values = arguments(function, settings, **expressions)
    keywords = (
        f"{name}={expressions.get(name) or _literal(value)}" for name, value in values.items()
    )
    return f"{function.__name__}({', '.join(keywords)})"


@cache
def _dependencies(functions: tuple[Callable[..., Any], ...]) -> tuple[list[str], list[str]]:
    """The imports and definitions that these functions need, each after those that it uses."""
    imports = set(_STANDARD_IMPORTS)
    definitions: dict[str, str] = {}

    def visit(name: str, value: Any) -> None:
        module = getattr(value, "__module__", "") if callable(value) else ""
        if isinstance(value, ModuleType):
            imports.add(_module_import(value.__name__, alias=name))
        elif module.startswith("margin_lab."):
            if name not in definitions:
                define(name, inspect.getsource(value), vars(sys.modules[module]))
        elif module:
            imports.add(f"from {_public_module(name, module)} import {name}")
        else:
            definitions.setdefault(name, f"{name} = {_literal(value)}")

    def define(name: str, source: str, module_globals: Mapping[str, Any]) -> None:
        definitions[name] = ""  # So that a definition that uses itself is visited once.
        for used in _free_names(source):
            if used in module_globals:
                visit(used, module_globals[used])
        del definitions[name]  # So that it is inserted again, after all that it uses.
        definitions[name] = source.rstrip()

    for function in functions:
        visit(function.__name__, function)
    return sorted(imports, key=_import_order), list(definitions.values())


def _free_names(source: str) -> list[str]:
    """The names that a definition reads, and neither takes as a parameter nor assigns."""
    nodes = list(ast.walk(ast.parse(textwrap.dedent(source))))
    names = [node for node in nodes if isinstance(node, ast.Name)]
    bound = {node.arg for node in nodes if isinstance(node, ast.arg)}
    bound |= {node.id for node in names if isinstance(node.ctx, ast.Store)}
    return [node.id for node in names if node.id not in bound]


def _module_import(module: str, *, alias: str) -> str:
    """The statement that binds a module to this name."""
    package, _, last_part = module.rpartition(".")
    if alias != last_part:
        return f"import {module} as {alias}"
    return f"from {package} import {alias}" if package else f"import {module}"


def _import_order(line: str) -> tuple[bool, bool, str]:
    """Other libraries come first, then `core`, then names from `core`."""
    return line.startswith("from core"), line == "import core", line


def _public_module(name: str, module: str) -> str:
    """The outermost package, on the way to ``module``, from which the name can be imported."""
    parts = module.split(".")
    packages = (".".join(parts[:end]) for end in range(1, len(parts) + 1))
    return next(package for package in packages if hasattr(sys.modules[package], name))


def _distribution_source(P: core.Distribution) -> str:
    """A member of the margin family gets a line for each parameter, since it has many."""
    if not isinstance(P, core.MarginDistribution):
        return _literal(P)
    lines = (f"\n    {field.name}={_literal(getattr(P, field.name))}," for field in fields(P))
    return f"core.MarginDistribution({''.join(lines)}\n)"


def _literal(value: Any) -> str:
    """An expression for the value: its repr, with the prefix that `core`'s own classes need."""
    if isinstance(value, tuple):
        items = ", ".join(map(_literal, value))
        return f"({items},)" if len(value) == 1 else f"({items})"
    prefix = "core." if type(value).__module__.startswith("core.") else ""
    return prefix + repr(value)
