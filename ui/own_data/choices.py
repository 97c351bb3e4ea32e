"""What a user can decide about a table: where it comes from, how it is read, and what is fitted."""

from dataclasses import dataclass, field

from core.data.bundled import BundledData
from core.data.labels import Label


@dataclass(frozen=True, eq=False)
class Upload:
    name: str
    content: bytes = field(repr=False)


Source = BundledData | Upload


@dataclass(frozen=True)
class Choices:
    """Named as the arguments of `read_table` and `held_out`. Empty values mean "work it out"."""

    encoding: str = "utf-8"
    separator: str | None = None
    decimal: str | None = None
    header_row: int | None = None
    bad_rows: str = "raise"

    label: str = ""
    features: tuple[str, ...] = ()
    positive: Label | None = None
    missing: str = "raise"

    histogram_features: tuple[str, ...] = ()
    s: float | None = None
    seed: int = 0

    def arguments(self, names: tuple[str, ...]) -> dict[str, object]:
        return {name: getattr(self, name) for name in names}


READING = ("encoding", "separator", "decimal", "header_row", "bad_rows")
SELECTING = ("label", "features", "positive", "missing")
FITTING = ("histogram_features", "s", "seed")


def first_choices(source: Source) -> Choices:
    if isinstance(source, Upload):
        return Choices()
    return Choices(label=source.label, positive=source.positive, histogram_features=source.plane)
