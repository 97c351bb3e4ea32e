"""A teacher's TOML file: its tables, and the line on which a mistake in them stands."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from core import InputError

from ..model.words import as_code
from . import latex

MAX_BYTES = 100_000

_MAX_DOTS_IN_LINE = 500
"""tomllib's time and memory grow with the square of the length of a dotted key."""

_COMMENT_OR_STRING = re.compile(
    r"""\#[^\n]* | '{3}.*?'{3,5} | '[^'\n]*'
    | (?P<with_escapes> "{3}(?:\\.|[^\\])*?"{3,5} | "(?:\\.|[^\\"\n])*" )""",
    re.VERBOSE | re.DOTALL,
)
_USE_LITERAL_STRINGS = "Put `'''` around text with LaTeX, in place of double quotes."


class Mistake(InputError):
    """A mistake in a lesson's file. Its message gives the line and the cause, in Markdown."""

    def __init__(self, source: str, offset: int, cause: str) -> None:
        line = source.count("\n", 0, offset) + 1
        super().__init__(f"line {line}: {cause}")


def suggestion(word: str, known: Iterable[str]) -> str:
    """A question to append that names the closest known word, if one is close."""
    closest = get_close_matches(word[:100], list(known), n=1)
    return f" Did you mean `{closest[0]}`?" if closest else ""


@dataclass(frozen=True, kw_only=True)
class Table:
    """The whole file or one of its tables, which begins at ``start`` in the ``source``.

    ``noun`` is what messages call it, and the keys of ``values`` are in lower case.
    """

    noun: str
    values: dict[str, Any]
    source: str
    start: int = 0

    def mistake(self, key: str, cause: str, *, excerpt: str = "") -> Mistake:
        """On the line of the ``excerpt`` of a key's value, or else on that of the key.

        A missing key is placed at a table's header, or at the file's end.
        """
        pattern = re.compile(rf"(?im)^[ \t\[\"']*(?:\w+\.)?{re.escape(key)}[ \t\"']*[=\].]")
        if found := pattern.search(self.source, self.start):
            whole = rf"\b{excerpt}\b" if excerpt.isidentifier() else re.escape(excerpt)
            offset = (re.compile(whole).search(self.source, found.start()) or found).start()
        else:
            offset = self.start or len(self.source.rstrip())
        return Mistake(self.source, offset, cause)

    def check_keys(self, *, required: Sequence[str], optional: Sequence[str] = ()) -> None:
        """Refuse an unknown key, and then a missing one."""
        known = (*required, *optional)
        for key in self.values:
            if key not in known:
                hint = suggestion(key, known)
                if self.start and not hint:
                    hint = " The lesson's own keys go above its first table."
                raise self.mistake(key, f"{self.noun} has no {as_code(key)}.{hint}")
        for key in required:
            if key not in self.values:
                example = "`format = 1` or `format = 2`" if key == "format" else "a line for it"
                whole = self.noun if self.start else "the file"
                cause = f"{whole} ends without `{key}`. Add {example}."
                raise Mistake(self.source, self.start or len(self.source.rstrip()), cause)

    def text(self, key: str) -> str:
        """Text that is not blank. A number is accepted too."""
        return self._as_text(key, self.values[key])

    def optional_text(self, key: str) -> str:
        return self.text(key) if self.values.get(key) else ""

    def texts(self, key: str) -> tuple[str, ...]:
        """One text, or a list of them."""
        value = self.values[key]
        listed = value if isinstance(value, list) else [value]
        return tuple(self._as_text(key, one) for one in listed)

    def _as_text(self, key: str, value: Any) -> str:
        is_text_or_number = isinstance(value, str | int | float) and not isinstance(value, bool)
        if not is_text_or_number or not str(value).strip():
            raise self.mistake(key, f"`{key}` must be some text in quotes.")
        return str(value).strip()

    def tables(self, key: str, noun: str) -> Iterator["Table"]:
        """The tables under the headers [key] or [[key]], if there are any."""
        value = self.values.get(key, [])
        headers = re.finditer(
            rf"(?im)^[ \t]*\[\[?[ \t]*{key}[ \t]*\]\]?[ \t]*(?:#|\r?$)", self.source
        )
        for one in value if isinstance(value, list) else [value]:
            if not isinstance(one, dict):
                raise self.mistake(key, f"{noun} is a table, under the header `[[{key}]]`.")
            header = next(headers, None)
            start = header.start() if header else 0
            yield Table(noun=noun, values=_in_lower_case(one), source=self.source, start=start)


def read(content: bytes) -> Table:
    """The top table of a file. An InputError gives the line and the cause, in Markdown."""
    if len(content) > MAX_BYTES:
        raise InputError(f"it is over {MAX_BYTES // 1000} kB. Split it into several lessons.")
    try:
        source = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(f"line {line}: the file is not UTF-8. Save it again as UTF-8.") from None
    lines = source.split("\n")
    for number, text in enumerate(lines, start=1):
        if text.count(".") > _MAX_DOTS_IN_LINE:
            raise InputError(f"line {number}: it has over {_MAX_DOTS_IN_LINE} dots. Split it.")
    try:
        return Table(noun="a lesson", values=_in_lower_case(tomllib.loads(source)), source=source)
    except tomllib.TOMLDecodeError as error:
        cause, _, position = str(error).rstrip(")").rpartition(" (at ")
        position = position.replace("end of document", f"line {len(source.splitlines())}")
        remedy = (
            _USE_LITERAL_STRINGS
            if "\\" in cause or "hex value" in cause
            else "Text needs straight quotes, and three of them on each side if it runs over "
            "several lines."
        )
        raise InputError(f"{position}: this is not TOML: {as_code(cause)}. {remedy}") from None
    except RecursionError:
        opened = [text.count("[") + text.count("{") for text in lines]
        line = opened.index(max(opened)) + 1
        raise InputError(f"line {line}: brackets are nested too deeply. Remove some.") from None
    except ValueError:  # Python refuses to read an integer of thousands of digits.
        raise InputError("it holds a number that is too long. Shorten it.") from None


def swallowed_commands(source: str) -> Iterator[Mistake]:
    """LaTeX that TOML takes for an escape: in double quotes, \\beta is a backspace and "eta"."""
    for token in _COMMENT_OR_STRING.finditer(source):
        for escape in re.finditer(r"\\\\|\\[a-zA-Z]+", token["with_escapes"] or ""):
            command = escape[0]
            if command[1] in "bf" or (len(command) > 2 and latex.is_command(command)):
                cause = (
                    f"between double quotes, {as_code(command)} loses its first letter. "
                    f"{_USE_LITERAL_STRINGS}"
                )
                yield Mistake(source, token.start() + escape.start(), cause)


def _in_lower_case(values: dict[str, Any]) -> dict[str, Any]:
    return {key.lower(): value for key, value in values.items()}
