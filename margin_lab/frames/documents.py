"""The browser's files as they are served, and the HTML pages that start its script.

The script is a set of ES modules in ``margin_lab/web``, and there is no build step. The server
sends each module as it is, from a folder whose name is a hash of them all, so a browser may cache
them for ever. An exported file holds each module as a ``data:`` address in an import map.
"""

import base64
import gzip
import hashlib
import html
import io
import posixpath
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from pathlib import Path, PurePosixPath
from typing import Any, TypedDict

import segno

from core import InputError

from .drawing import to_json

_WEB = Path(__file__).parents[1] / "web"
_LOADER = "loader.js"
_MAIN = "main.js"
_EMBEDDED_PREFIX = "margin-lab/"
"""In an exported file, a module is named by this and its path. The loader knows it too."""
_HASH_LENGTH = 12
_MEDIA_TYPES = {".js": "text/javascript; charset=utf-8", ".css": "text/css; charset=utf-8"}


class AssetNames(TypedDict):
    """Names relative to ``stage/assets/``. See ``Assets`` in ``web/types.d.ts``."""

    plotly: str
    style: str
    folder: str
    retry_folder: str
    modules: list[str]


@cache
def loader_script() -> str:
    """The source of the module that downloads and starts the rest of the script."""
    return (_WEB / _LOADER).read_text(encoding="utf-8")


@cache
def _modules() -> dict[str, str]:
    """The source of every module but the loader, by its path. The main module comes first."""
    paths = {file.relative_to(_WEB).as_posix() for file in _WEB.rglob("*.js")}
    ordered = [_MAIN, *sorted(paths - {_MAIN, _LOADER})]
    return {path: (_WEB / path).read_text(encoding="utf-8") for path in ordered}


@cache
def _style() -> bytes:
    """All style sheets as one, with the font for formulas inside it."""
    folder = _WEB / "styles"
    sheets = b"\n".join(sheet.read_bytes() for sheet in sorted(folder.glob("*.css")))
    font = b"data:font/woff2;base64," + base64.b64encode((folder / "math.woff2").read_bytes())
    return sheets.replace(b"math.woff2", font)


@cache
def _plotly() -> bytes:
    return (files("plotly") / "package_data" / "plotly.min.js").read_bytes()


def _short_hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:_HASH_LENGTH]


@cache
def asset_names() -> AssetNames:
    """The names under which the files are served. A name changes whenever its content does."""
    folder = _short_hash(to_json(_modules()))
    return AssetNames(
        plotly=f"plotly.{_short_hash(_plotly())}.js",
        style=f"style.{_short_hash(_style())}.css",
        folder=folder,
        retry_folder=f"{folder}-retry",
        modules=list(_modules()),
    )


@cache
def _served_files() -> dict[str, bytes]:
    names = asset_names()
    modules = {
        f"{folder}/{path}": source.encode()
        for folder in (names["folder"], names["retry_folder"])
        for path, source in _modules().items()
    }
    return {names["plotly"]: _plotly(), names["style"]: _style(), **modules}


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

    ``options`` are those that the page gives to the script. The head lists every file that the
    loader will ask for, so that all downloads start at once.
    """
    names = asset_names()
    preloads = [
        f'<link rel="preload" as="script" href="assets/{names["plotly"]}">',
        f'<link rel="preload" as="style" href="assets/{names["style"]}">',
        *(
            f'<link rel="modulepreload" href="assets/{names["folder"]}/{path}">'
            for path in names["modules"]
        ),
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


def packed(frame: Mapping[str, Any]) -> str:
    """A frame as an exported file holds it: JSON, gzipped, in base 64."""
    return base64.b64encode(gzip.compress(to_json(frame), mtime=0)).decode()


@cache
def _import_map() -> str:
    """An import map, as JSON, that holds every module."""
    imports = {_EMBEDDED_PREFIX + path: _data_address(path) for path in _modules()}
    return to_json({"imports": imports}).decode()


def _data_address(path: str) -> str:
    """One module as a ``data:`` address.

    No path can be relative to such an address, so the module's imports are given their names in
    the import map. The closing comment names the module in stack traces.
    """
    source = _modules()[path]
    folder = posixpath.dirname(f"/{path}")
    for imported in _modules():
        relative = posixpath.relpath(f"/{imported}", start=folder)
        specifier = relative if relative.startswith("../") else f"./{relative}"
        source = source.replace(f'from "{specifier}"', f'from "{_EMBEDDED_PREFIX}{imported}"')
    source += f"//# sourceURL={_EMBEDDED_PREFIX}{path}\n"
    return "data:text/javascript;base64," + base64.b64encode(source.encode()).decode()


def _page(title: str, options: Mapping[str, Any], head: str) -> str:
    """An HTML page in which the loader starts the script with these options."""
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
<noscript>This page draws its charts with JavaScript. Please allow it.</noscript>
<script type="application/json" id="options">{options_json}</script>
<script type="module">
{loader_script()}
start(document.getElementById("stage"), JSON.parse(document.getElementById("options").textContent));
</script>
</html>
"""
