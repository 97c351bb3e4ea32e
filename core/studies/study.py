"""The form in which every study hands over its results."""

from collections.abc import Callable, Generator, Iterable
from dataclasses import dataclass
from itertools import islice

import pandas as pd

from .. import _checks


@dataclass(frozen=True, eq=False)
class Study:
    """A seeded computation that yields its raw rows in chunks, as they are finished.

    Nothing runs until it is iterated, and each iteration starts afresh and gives the same rows.
    ``len()`` is the number of chunks. Closing the iterator stops the work.

    ``start()`` yields the chunks, which are DataFrames, and ``length`` is their number. If
    ``resume(k)`` is given, it yields the chunks from k on without computing those before.

    >>> study = Study(lambda: (pd.DataFrame({"n": [n]}) for n in (10, 20)), length=2)
    >>> len(study), study.run()["n"].tolist()
    (2, [10, 20])
    """

    start: Callable[[], Iterable[pd.DataFrame]]
    length: int
    resume: Callable[[int], Iterable[pd.DataFrame]] | None = None

    def __iter__(self) -> Generator[pd.DataFrame, None, None]:
        yield from self.start()

    def __len__(self) -> int:
        return self.length

    def after(self, done: int) -> "Study":
        """The study of what is left once ``done`` chunks are finished."""
        done = _checks.integer("done", done, 0, self.length)
        resume = self.resume or (lambda k: islice(self.start(), k, None))
        return Study(lambda: resume(done), self.length - done, lambda k: resume(done + k))

    def run(self) -> pd.DataFrame:
        """Run to the end, and return all the rows."""
        return pd.concat(list(self) or [pd.DataFrame()], ignore_index=True)
