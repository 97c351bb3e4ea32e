"""The form in which every study returns its results."""

from collections.abc import Callable, Generator, Iterable
from dataclasses import dataclass, replace
from itertools import islice

import pandas as pd

from .. import _checks


@dataclass(frozen=True, eq=False)
class Study:
    """A seeded computation that yields its raw rows in chunks, as they are finished.

    Nothing runs until it is iterated, and each iteration starts afresh and gives the same rows.
    ``len()`` is the number of chunks. Closing the iterator stops the work.

    Parameters
    ----------
    start : ``start()`` yields the chunks, which are DataFrames.
    length : the number of chunks.
    resume : ``resume(k)`` yields the chunks from k on, without computing those before. If it is
        None, `after` computes the earlier chunks and discards them.
    description : what the study computes, in a few words. It is shown when the study is printed.

    Examples
    --------
    >>> study = Study(lambda: (pd.DataFrame({"n": [n]}) for n in (10, 20)), length=2)
    >>> study
    <Study: 2 chunks. Call run() for the rows.>
    >>> study.run()["n"].tolist()
    [10, 20]
    """

    start: Callable[[], Iterable[pd.DataFrame]]
    length: int
    resume: Callable[[int], Iterable[pd.DataFrame]] | None = None
    description: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "length", _checks.integer("length", self.length, low=0))

    def __iter__(self) -> Generator[pd.DataFrame, None, None]:
        yield from self.start()

    def __len__(self) -> int:
        return self.length

    def __repr__(self) -> str:
        chunks = "1 chunk" if self.length == 1 else f"{self.length:,} chunks"
        contents = f"{self.description}; {chunks}" if self.description else chunks
        return f"<Study: {contents}. Call run() for the rows.>"

    def after(self, done: int) -> "Study":
        """The study of what is left once ``done`` chunks are finished."""
        done = _checks.integer("done", done, low=0, high=self.length)
        return replace(
            self,
            start=lambda: self._chunks_from(done),
            length=self.length - done,
            resume=lambda more: self._chunks_from(done + more),
        )

    def run(self) -> pd.DataFrame:
        """Run to the end, and return all the rows."""
        chunks = list(self)
        return pd.concat(chunks, ignore_index=True) if chunks else pd.DataFrame()

    def _chunks_from(self, first: int) -> Iterable[pd.DataFrame]:
        if self.resume is None:
            return islice(self.start(), first, None)
        return self.resume(first)
