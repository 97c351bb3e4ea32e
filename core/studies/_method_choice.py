"""Turn the ``methods`` argument of a study into a checked list of `Method` records."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, TypeAlias

from .. import _checks
from .._errors import InputError
from ..distributions.base import Distribution, check_distribution
from ..rules.method import Method, factory_of, fixed_factory, unfitted_copy
from ..rules.methods import METHODS

MethodChoice: TypeAlias = Mapping[str, Any] | Iterable[Any] | None
"""Keys of `METHODS`, `Method` records or estimators: a list, a dict by name, or None for all."""


def choose_methods(
    P: Distribution, methods: MethodChoice, largest_n: int, size_argument: str
) -> list[Method]:
    """Return the chosen methods, in the order given.

    Their keys must differ, all must be able to run on P, and at least one must run up to
    ``largest_n``. ``size_argument`` names the parameter that this size came from, for the message.
    """
    check_distribution(P)
    chosen = _as_records(P, methods)
    if not chosen:
        raise InputError(
            f"methods must list at least one of {list(METHODS)}, or map names to estimators; "
            f"got {methods!r}."
        )
    for key, count in Counter(method.key for method in chosen).items():
        if count > 1:
            raise InputError(
                f"methods must differ in name; got {key!r} twice. Name them in a dict."
            )
    for method in chosen:
        if reason := method.why_not(P):
            raise InputError(f"The method {method.key!r} cannot run on P: {reason}.")
    if not any(method.reaches(largest_n) for method in chosen):
        limit = max(method.largest_n or 0 for method in chosen)
        raise InputError(
            f"{size_argument} must be at most {limit}, where the last of these methods stops; "
            f"got {largest_n}. To go on, enter "
            "dataclasses.replace(core.METHODS[key], largest_n=None)."
        )
    return chosen


def _as_records(P: Distribution, methods: MethodChoice) -> list[Method]:
    """A record for each entry. The list is empty if ``methods`` is not a collection of entries."""
    if methods is None:
        return [method for method in METHODS.values() if not method.why_not(P)]
    if isinstance(methods, Mapping):
        return [_renamed(_as_record(entry), key) for key, entry in methods.items()]
    # A single key is iterable, and so is a single estimator such as a forest.
    is_single_entry = isinstance(methods, str) or hasattr(methods, "fit")
    if is_single_entry or not isinstance(methods, Iterable):
        return []
    # An entry that is listed twice runs once.
    distinct = {entry if isinstance(entry, str) else id(entry): entry for entry in methods}
    return [_as_record(entry) for entry in distinct.values()]


def _as_record(entry: Any) -> Method:
    """The record of a key, a `Method` or an estimator. An estimator is named after its class."""
    if isinstance(entry, Method):
        factory_of(entry)  # Refuses a rule with no estimator before the study starts.
        return entry
    if isinstance(entry, str):
        _checks.one_of("methods", entry, METHODS)
        return METHODS[entry]
    estimator = unfitted_copy(entry, requirement="Each of methods must be a key, a Method or")
    name = type(entry).__name__
    return Method(key=name, name=name, factory=fixed_factory(estimator))


def _renamed(method: Method, key: str) -> Method:
    return method if key == method.key else replace(method, key=key, name=key)
