"""The form in which every study hands over its results."""

from collections.abc import Callable, Generator, Iterable
from dataclasses import dataclass

import pandas as pd


@dataclass(frozen=True, eq=False)
class Study:
    """A seeded computation that yields its raw rows in chunks, as they are finished.

    Nothing runs until it is iterated, and each iteration starts afresh and gives the same rows.
    ``len()`` is the number of chunks. Closing the iterator stops the work.

    >>> study = Study(lambda: (pd.DataFrame({"n": [n]}) for n in (10, 20)), length=2)
    >>> len(study), study.run()["n"].tolist()
    (2, [10, 20])
    """

    start: Callable[[], Iterable[pd.DataFrame]]
    length: int

    def __iter__(self) -> Generator[pd.DataFrame, None, None]:
        yield from self.start()

    def __len__(self) -> int:
        return self.length

    def run(self) -> pd.DataFrame:
        """Run to the end, and return all the rows."""
        return pd.concat(list(self), ignore_index=True)
