"""No package reaches into another's private names."""

import ast
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).parents[1]
SOURCES = {
    path.relative_to(ROOT): ast.parse(path.read_text(encoding="utf-8"))
    for folder in ("core", "margin_lab", "pages")
    for path in (ROOT / folder).rglob("*.py")
}


def package(path):
    return path.parent.parts[:2]


def is_private(name):
    return name.startswith("_") and not name.startswith("__")


def test_private_attributes_are_read_only_in_the_package_that_defines_them():
    defined = defaultdict(set)
    for path, tree in SOURCES.items():
        for node in ast.walk(tree):
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
                defined[package(path)].add(node.name)
            elif isinstance(getattr(node, "ctx", None), ast.Store):
                defined[package(path)].add(getattr(node, "attr", getattr(node, "id", "")))
    assert "_value" in defined["core", "theory"]
    ours = set().union(*defined.values())
    foreign = [
        f"{path}:{node.lineno} {node.attr}"
        for path, tree in SOURCES.items()
        for node in ast.walk(tree)
        if isinstance(node, ast.Attribute) and is_private(node.attr)
        if node.attr in ours - defined[package(path)]
    ]
    assert foreign == []


def test_private_names_are_imported_only_within_a_package():
    """The private modules at the top of `core` serve all of `core`."""
    foreign = []
    for path, tree in SOURCES.items():
        for node in (node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)):
            start = path.parts[: -node.level] if node.level else ()
            for alias in node.names:
                parts = (*start, *filter(None, (node.module or "").split(".")), alias.name)
                hidden = [place for place, part in enumerate(parts) if is_private(part)]
                home = parts[: min(hidden[-1], 2)] if hidden else ()
                if parts[0] in ("core", "margin_lab") and path.parts[: len(home)] != home:
                    foreign.append(f"{path}:{node.lineno} {'.'.join(parts)}")
    assert foreign == []
