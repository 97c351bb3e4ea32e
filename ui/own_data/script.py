"""A script that reproduces the held-out errors. Every name in it is a Python literal."""

from core.data.table import Table

from .choices import FITTING, READING, SELECTING, Choices, Source, Upload


def script(source: Source, choices: Choices, table: Table) -> str:
    """Python that prints the held-out errors as ``table``. It reads a file from its own folder."""
    given = choices.arguments(READING + SELECTING)
    reading = {name: value for name, value in given.items() if value != getattr(Choices, name)}
    if isinstance(source, Upload):
        # Told the label, `read_table` could take another row for the header than the page did.
        reading["header_row"] = table.header_row
        opening, file = ["import core", ""], repr(source.name)
    else:
        file = "io.StringIO(frame.to_csv(index=False))"
        loader = source._loader.__name__
        opening = [
            "import io",
            "",
            f"from sklearn.datasets import {loader}",
            "",
            "import core",
            "",
            f"data = {loader}(as_frame=True)",
            f"frame = data.data.assign({source.label}=data.target_names[data.target])",
        ]
    lines = [
        *opening,
        _call("X, y = core.read_table", file, reading),
        _call("result = core.held_out", "X, y", choices.arguments(FITTING)),
        "table = result.errors",
        "print(table)",
    ]
    return "\n".join(lines) + "\n"


def _call(function: str, first: str, named: dict[str, object]) -> str:
    arguments = [first, *(f"{name}={value!r}" for name, value in named.items())]
    return f"{function}(\n" + "".join(f"    {argument},\n" for argument in arguments) + ")"
