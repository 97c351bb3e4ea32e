"""The browser's script, and the HTML pages that start it."""

import base64
import gzip
import hashlib
import html
import io
import re
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import segno

from core import InputError

from .drawing import to_json

_WEB = Path(__file__).parents[1] / "web"
_IMPORT = re.compile(r'^import \{[^}]*\} from "\./([\w-]+\.js)";\n', re.MULTILINE)
_TYPES = {"js": "text/javascript; charset=utf-8", "css": "text/css; charset=utf-8"}


def _bundle(entry: str) -> str:
    """The modules as one, each after those that it imports. Their top-level names are distinct."""
    parts: dict[str, str] = {}

    def add(name: str) -> None:
        source = (_WEB / name).read_text(encoding="utf-8")
        for imported in _IMPORT.findall(source):
            if imported not in parts:
                add(imported)
        parts[name] = _IMPORT.sub("", source)

    add(entry)
    return "\n".join(parts.values())


@cache
def _contents() -> dict[str, bytes]:
    styles = b"\n".join(sheet.read_bytes() for sheet in sorted(_WEB.glob("*.css")))
    font = b"data:font/woff2;base64," + base64.b64encode((_WEB / "math.woff2").read_bytes())
    return {
        "plotly.js": (files("plotly") / "package_data" / "plotly.min.js").read_bytes(),
        "stage.js": _bundle("main.js").encode(),
        "stage.css": styles.replace(b"math.woff2", font),
    }


@cache
def asset_names() -> dict[str, str]:
    """Each asset's served name, which changes with its content."""
    return {
        name: name.replace(".", f".{hashlib.sha256(content).hexdigest()[:12]}.")
        for name, content in _contents().items()
    }


def asset(served: str) -> tuple[bytes, str]:
    """An asset's content and media type. A KeyError if there is none of that name."""
    name = {one: name for name, one in asset_names().items()}[served]
    return _contents()[name], _TYPES[name.rpartition(".")[2]]


@cache
def loader_script() -> str:
    """The source of the module that downloads and starts the rest of the script."""
    return (_WEB.parent / "shell" / "loader.js").read_text(encoding="utf-8")


def qr(text: str) -> bytes:
    """A QR code as SVG."""
    try:
        code = segno.make_qr(text, error="l")
    except segno.DataOverflowError:
        raise InputError("This link is too long for a QR code. Copy it instead.") from None
    image = io.BytesIO()
    code.save(image, kind="svg", border=3, light="#fff", omitsize=True)
    return image.getvalue()


def _page(title: str, options: Mapping[str, Any], head: str, script: str) -> str:
    data = to_json(options).decode().replace("<", "\\u003c")
    return f"""<!doctype html>
<html lang="en" class="ml-page">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{html.escape(title)} · Margin Lab</title>
<link rel="icon" href="data:,">
{head}
<body>
<main id="stage"></main>
<noscript>This page draws its charts with JavaScript. Please allow it.</noscript>
<script type="application/json" id="options">{data}</script>
<script type="module">
{script}
mount(document.getElementById("stage"), JSON.parse(document.getElementById("options").textContent));
</script>
</html>
"""


def stage_page(title: str, options: Mapping[str, Any]) -> str:
    """The page at /stage/<page>, which needs no Streamlit session."""
    names = asset_names()
    head = (
        f'<link rel="stylesheet" href="assets/{names["stage.css"]}">\n'
        f'<script defer src="assets/{names["plotly.js"]}"></script>'
    )
    script = f'import {{ mount }} from "./assets/{names["stage.js"]}";'
    return _page(title, {"mode": "stage", "root": "../", **options}, head, script)


def file_page(title: str, options: Mapping[str, Any]) -> bytes:
    """A page that holds its script, its style and Plotly, and so opens from disk."""
    parts = {name: content.decode() for name, content in _contents().items()}
    head = f"<style>{parts['stage.css']}</style>\n<script>{parts['plotly.js']}</script>"
    return _page(title, {"mode": "file", **options}, head, parts["stage.js"]).encode()


def packed(frame: Mapping[str, Any]) -> str:
    """A frame as a file holds it: gzipped, in base 64."""
    return base64.b64encode(gzip.compress(to_json(frame), mtime=0)).decode()
