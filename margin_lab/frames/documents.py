"""The browser's files as they are served, and the HTML pages that start its script.

The script is a set of ES modules in ``margin_lab/web``, and there is no build step. The server
sends all their sources in one JSON file, because a request for each would cost a slow link many
round trips. The loader imports them from there, each as a module with its own scope. An exported
file holds each module as a ``data:`` address in an import map.
"""

import base64
import gzip
import hashlib
import html
import io
import posixpath
from collections.abc import Mapping
from functools import cache
from graphlib import TopologicalSorter
from importlib.resources import files
from pathlib import Path, PurePosixPath
from typing import Any, TypedDict

import segno

from core import InputError

from .drawing import to_json

_WEB = Path(__file__).parents[1] / "web"
_LOADER = "loader.js"
_MAIN = "main.js"
_MODULE_PREFIX = "margin-lab-web/"
"""In the browser, a module is named by this and its path. The loader knows it too."""
_HASH_LENGTH = 12
_MEDIA_TYPES = {
    ".js": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".json": "application/json",
}


class AssetNames(TypedDict):
    """Names relative to ``stage/assets/``. See ``Assets`` in ``web/types.d.ts``."""

    plotly: str
    style: str
    modules: str


@cache
def loader_script() -> str:
    """The source of the module that downloads and starts the rest of the script."""
    return (_WEB / _LOADER).read_text(encoding="utf-8")


@cache
def _modules(entry: str = _MAIN) -> dict[str, str]:
    """The source of ``entry`` and of all that it needs, by name, each after those that it imports.

    The browser does not load a module from its own path, so relative imports would lead nowhere.
    They are replaced by the modules' names. A closing comment names each module in stack traces.
    """
    paths = sorted(file.relative_to(_WEB).as_posix() for file in _WEB.rglob("*.js"))
    needed = [entry]
    sources: dict[str, str] = {}
    import_graph: TopologicalSorter[str] = TopologicalSorter()
    for path in needed:  # The list grows as imports are found.
        name, source = _MODULE_PREFIX + path, (_WEB / path).read_text(encoding="utf-8")
        import_graph.add(name)
        for other in paths:
            # The semicolon tells an import statement from a JSDoc comment that imports a type.
            clause = f'from "{_relative_specifier(other, importer=path)}";'
            if clause in source:
                source = source.replace(clause, f'from "{_MODULE_PREFIX}{other}";')
                import_graph.add(name, _MODULE_PREFIX + other)
                if other not in needed:
                    needed.append(other)
        sources[name] = f"{source}//# sourceURL={name}\n"
    return {name: sources[name] for name in import_graph.static_order()}


def _relative_specifier(path: str, importer: str) -> str:
    """How the module at ``importer`` writes an import of the module at ``path``."""
    relative = posixpath.relpath(f"/{path}", start=posixpath.dirname(f"/{importer}"))
    return relative if relative.startswith("../") else f"./{relative}"


@cache
def _style(patterns: tuple[str, ...] = ("styles/*.css",)) -> bytes:
    """These style sheets as one, with the font for formulas inside it."""
    paths = [path for pattern in patterns for path in sorted(_WEB.glob(pattern))]
    sheets = b"\n".join(path.read_bytes() for path in paths)
    font = base64.b64encode((_WEB / "styles" / "math.woff2").read_bytes())
    return sheets.replace(b"math.woff2", b"data:font/woff2;base64," + font)


@cache
def _plotly() -> bytes:
    return (files("plotly") / "package_data" / "plotly.min.js").read_bytes()


def _short_hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:_HASH_LENGTH]


@cache
def asset_names() -> AssetNames:
    """The names under which the files are served. A name changes whenever its content does."""
    return AssetNames(
        plotly=f"plotly.{_short_hash(_plotly())}.js",
        style=f"style.{_short_hash(_style())}.css",
        modules=f"modules.{_short_hash(to_json(_modules()))}.json",
    )


@cache
def _served_files() -> dict[str, bytes]:
    names = asset_names()
    return {
        names["plotly"]: _plotly(),
        names["style"]: _style(),
        names["modules"]: to_json(_modules()),
    }


def asset(name: str) -> tuple[bytes, str]:
    """The content and media type of a served file. Raises KeyError if there is no such file."""
    return _served_files()[name], _MEDIA_TYPES[PurePosixPath(name).suffix]


def qr(text: str) -> bytes:
    """A QR code of the text as SVG, with the least error correction, which holds the most."""
    try:
        code = segno.make_qr(text, error="l")
    except segno.DataOverflowError:
        raise InputError("This link is too long for a QR code. Copy it instead.") from None
    image = io.BytesIO()
    code.save(image, kind="svg", border=3, light="#fff", omitsize=True)
    return image.getvalue()


def stage_page(title: str, options: Mapping[str, Any]) -> str:
    """The page at /stage/<page>, which needs no Streamlit session.

    ``options`` are those that the page gives to the script. The head lists the files that the
    loader needs first, so that their downloads start at once. Plotly would slow them down.
    """
    names = asset_names()
    preloads = [
        f'<link rel="preload" as="style" href="assets/{names["style"]}">',
        f'<link rel="preload" as="fetch" crossorigin href="assets/{names["modules"]}">',
    ]
    all_options = {"mode": "stage", "root": "../", "assets": names, **options}
    return _page(title, all_options, head="\n".join(preloads))


def file_page(title: str, options: Mapping[str, Any]) -> bytes:
    """A page that holds its script, its style and Plotly, and so opens from disk."""
    head = (
        f'<script type="importmap">{_import_map()}</script>\n'
        f"<style>{_style().decode()}</style>\n"
        f"<script>{_plotly().decode()}</script>"
    )
    return _page(title, {"mode": "file", **options}, head=head).encode()


def phone_page(root: str) -> bytes:
    """The page on which a phone votes. It holds its own small script and style, and no Plotly."""
    entry = "voting/phone.js"
    head = (
        f'<script type="importmap">{_import_map(entry)}</script>\n'
        f"<style>{_style(('styles/base.css', 'voting/phone.css')).decode()}</style>"
    )
    script = f'import {{ start }} from "{_MODULE_PREFIX}{entry}";'
    return _page("Vote", {"root": root}, head=head, script=script).encode()


def printable_page(title: str, body: str, *, style: str) -> bytes:
    """A page with no script. ``body`` is safe HTML, and ``style`` the path of its style sheet."""
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{html.escape(title)} · Margin Lab</title>
<style>{_style((style,)).decode()}</style>
<body>
{body}
</html>
""".encode()


def packed(frame: Mapping[str, Any]) -> str:
    """A frame as an exported file holds it: JSON, gzipped, in base 64."""
    return base64.b64encode(gzip.compress(to_json(frame), mtime=0)).decode()


@cache
def _import_map(entry: str = _MAIN) -> str:
    """An import map, as JSON, that holds ``entry`` and every module that it needs."""
    imports = {
        name: "data:text/javascript;base64," + base64.b64encode(source.encode()).decode()
        for name, source in _modules(entry).items()
    }
    return to_json({"imports": imports}).decode()


def _page(title: str, options: Mapping[str, Any], head: str, script: str = "") -> str:
    """An HTML page that calls ``start`` with these options: that of ``script``, or the loader's."""
    # Without "<", no text in the options can end their script element.
    options_json = to_json(options).decode().replace("<", "\\u003c")
    return f"""<!doctype html>
<html lang="en" class="ml-page">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>{html.escape(title)} · Margin Lab</title>
<link rel="icon" href="data:,">
{head}
<body>
<main id="stage"></main>
<noscript>This page needs JavaScript. Please allow it.</noscript>
<script type="application/json" id="options">{options_json}</script>
<script type="module">
{script or loader_script()}
start(document.getElementById("stage"), JSON.parse(document.getElementById("options").textContent));
</script>
</html>
"""
