"""Decides who gives way when a limit is reached, so that no one client can lock the others out.

A plain limit for each address would refuse a class whose phones all share one. Here an address may
take any number of places while some are free, and loses them only to an address that has fewer.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple, Protocol, TypeVar


class Origin(NamedTuple):
    """``forwarded`` is the address that ``peer`` claims to pass on, as a proxy does.

    A false claim gains nothing, since it only divides the places of that same peer.
    """

    peer: str
    forwarded: str = ""


class HasOrigin(Protocol):
    @property
    def origin(self) -> Origin: ...


Holder = TypeVar("Holder", bound=HasOrigin)


def over_their_share(holders: Iterable[Holder], newcomer: Origin) -> list[Holder]:
    """The holders of which one should give way to the newcomer. If there are none, it must wait."""
    candidates = list(holders)
    for level, own_address in enumerate(newcomer):
        by_address: defaultdict[str, list[Holder]] = defaultdict(list)
        for holder in candidates:
            by_address[holder.origin[level]].append(holder)
        candidates = by_address[own_address]
        largest = max(by_address.values(), key=len)
        if len(largest) > len(candidates) + 1:  # With only one more, the two would take turns.
            return largest
    return []
