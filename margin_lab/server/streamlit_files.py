"""Streamlit's own scripts and style sheets, which it would send uncompressed.

Starlette's GZipMiddleware would compress their 2.5 MB anew for every visitor. So the lab's routes
send these files, and compress each only once.
"""

from functools import cache
from importlib.resources import files
from pathlib import Path

FOLDERS = {"static/js/": "text/javascript", "static/css/": "text/css"}
"""The folders that are served, with the media type of their files."""

_ICON_FONT = b"font-family:Material Symbols Rounded;"
_ICON_NAME_CHARACTERS = b"unicode-range:U+30-39,U+5F,U+61-7A;"
"""Streamlit loads its icon font of 375 kB at its start, by asking for a space in that font. An icon
is a name such as "expand_more". With this range, the font is loaded only where an icon is shown."""
_NO_ICONS_AT_FIRST = (
    b':is(.st-key-menu, [data-testid="stFileUploader"] [data-testid="stBaseButton-secondary"]) '
    b'[data-testid="stIconMaterial"] { display: none }'
)
"""Hides the menu's arrows and the icon of the Upload button. A page's own style sheet would apply
only after they had asked for the font."""
_OLD_BROWSERS = Path(__file__).parents[1] / "web" / "old_browsers.js"
_USES_TO_ARRAY = b".keys().toArray()"
"""Marks the script with which Streamlit starts."""


@cache
def _files() -> dict[str, tuple[Path, str]]:
    root = Path(str(files("streamlit"))) / "static"
    return {
        folder + file.name: (file, media_type)
        for folder, media_type in FOLDERS.items()
        for file in (root / folder).iterdir()
    }


def read(path: str) -> tuple[bytes, str]:
    """The content and media type of a file, such as "static/js/index.Cf43AZAx.js".

    Raises KeyError if there is no such file.
    """
    file, media_type = _files()[path]
    content = file.read_bytes()
    if file.suffix == ".css" and _ICON_FONT in content:
        content = content.replace(_ICON_FONT, _ICON_FONT + _ICON_NAME_CHARACTERS)
        content += _NO_ICONS_AT_FIRST
    if file.suffix == ".js" and _USES_TO_ARRAY in content:
        content = b"{%b}%b" % (_OLD_BROWSERS.read_bytes(), content)
    return content, media_type
