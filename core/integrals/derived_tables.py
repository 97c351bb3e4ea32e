"""The tables that are computed from a distribution and kept for later calls.

The dashboard builds a new, equal distribution for every frame, and sends distributions to worker
processes. So tables are not stored on the distribution. They are stored on a `DerivedTables`
object, which all equal distributions share and which is never pickled.

A table's *owner* is the least that determines it: a distribution, its `LevelSetModel` if the
dimension does not matter, or only its boundary. Owners must be hashable and must not change.

Memory is bounded for each kind of table, since their sizes run from a few bytes to 22 MB. A kind
declares how many of its tables the process may hold, and the least recently used one is dropped.
The large kinds also declare their size, and share one budget in the same way.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable
from functools import wraps
from itertools import count
from threading import RLock
from typing import Any, TypeVar, cast

Builder = TypeVar("Builder", bound=Callable[..., Any])

BUDGET_MEGABYTES = 48
"""For the large tables. A comparison of the exponents of two typed η needs 46 of them at once."""

_Arguments = tuple[Hashable, ...]


class DerivedTables:
    """All the tables that are kept for one owner, and for every owner equal to it."""

    def __init__(self, owner: Hashable) -> None:
        self.owner = owner
        self._tables: dict[tuple[Callable[..., Any], _Arguments], Any] = {}

    def __repr__(self) -> str:
        kinds = ", ".join(build.__name__ for build, _ in self._tables)
        return f"<DerivedTables of {self.owner!r}: {kinds or 'none'}>"

    def __len__(self) -> int:
        return len(self._tables)

    def get(self, build: Callable[..., Any], arguments: _Arguments, *, keep: int) -> Any:
        """Return ``build(owner, *arguments)``, which is computed only if it is not kept already.

        Afterwards the process holds at most ``keep`` results of ``build``, over all owners.
        """
        key = (build, arguments)
        with _lock:
            if key in self._tables:
                _usage[build][self, arguments] = next(_clock)
                return self._tables[key]
            # Room is made first, so that the build can reuse the memory.
            _drop_oldest(build, keep=keep - 1)
            _keep_within(BUDGET_MEGABYTES - _megabytes.get(build, 0))

        # The lock is not held meanwhile. Two threads may then build one table, which is harmless.
        table = build(self.owner, *arguments)

        with _lock:
            # The build may have stored other tables of this owner, and so registered an object.
            holder = _by_owner.setdefault(self.owner, self)
            _usage[build][holder, arguments] = next(_clock)
            holder._tables[key] = table
            _drop_oldest(build, keep=keep)
            _keep_within(BUDGET_MEGABYTES)
        return table

    def _drop(self, build: Callable[..., Any], arguments: _Arguments) -> None:
        """Forget one table. With its last table, the owner is forgotten too."""
        self._tables.pop((build, arguments), None)
        if not self._tables:
            _by_owner.pop(self.owner, None)


_lock = RLock()

_usage: defaultdict[Callable[..., Any], dict[tuple[DerivedTables, _Arguments], int]]
_usage = defaultdict(dict)
"""For each kind of table, where its tables are and when each was last used, by `_clock`.

A table is listed before it is stored and after it is dropped, so an interrupt leaves none unlisted.
"""

_clock = count()

_megabytes: dict[Callable[..., Any], int] = {}
"""The size of one table of each large kind: that of its arrays, measured and rounded up."""

_by_owner: dict[Hashable, DerivedTables] = {}
"""The owners that have at least one table."""


def _drop_oldest(build: Callable[..., Any], *, keep: int) -> None:
    """Drop the least recently used tables of one kind, until ``keep`` are left."""
    usage = _usage[build]
    while len(usage) > keep:
        holder, arguments = min(usage, key=usage.__getitem__)
        holder._drop(build, arguments)
        del usage[holder, arguments]


def _keep_within(megabytes: int) -> None:
    """Drop the least recently used large tables, of whichever kind, until the rest fit."""
    while sum(size * len(_usage[build]) for build, size in _megabytes.items()) > megabytes:
        oldest_use = {build: min(_usage[build].values()) for build in _megabytes if _usage[build]}
        build = min(oldest_use, key=oldest_use.__getitem__)
        _drop_oldest(build, keep=len(_usage[build]) - 1)


def tables_of(owner: Hashable) -> DerivedTables:
    """Return the object that holds the tables of ``owner`` and its equals, or an empty one."""
    tables = _by_owner.get(owner)
    return DerivedTables(owner) if tables is None else tables


def derived_table(*, keep: int, megabytes: int = 0) -> Callable[[Builder], Builder]:
    """Declare that a function, or a class, builds a table that should be kept.

    Its first argument is the table's owner. Any further ones are hashable and passed by position.
    The process holds at most ``keep`` of its results. Callers must not change a result. A large
    table gives its size in ``megabytes``, and then counts against `BUDGET_MEGABYTES` too.

    >>> @derived_table(keep=2)
    ... def squares(owner):
    ...     return [x * x for x in owner]
    >>> squares((1, 2)) is squares((1.0, 2.0))
    True
    """

    def decorate(build: Builder) -> Builder:
        if megabytes:
            _megabytes[build] = megabytes

        @wraps(build, updated=())
        def look_up(owner: Hashable, *arguments: Hashable) -> Any:
            return tables_of(owner).get(build, arguments, keep=keep)

        return cast(Builder, look_up)

    return decorate


def clear_tables() -> None:
    """Drop every table of every owner."""
    with _lock:
        for tables in _by_owner.values():
            tables._tables.clear()
        _by_owner.clear()
        _usage.clear()
