"""Turn the ``methods`` argument of a study into a checked list of `Method` records."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any, TypeAlias

from .. import _checks
from .._errors import InputError
from ..distributions.base import Distribution, check_distribution
from ..rules.method import Method, factory_of, fixed_factory, unfitted_copy
from ..rules.methods import METHODS, RULES
from ..rules.weighted_estimator import estimator_curve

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
    if methods is None:
        methods = [method for method in METHODS.values() if not method.why_not(P)]
    chosen = _distinct_records("methods", methods, _as_record, keys=list(METHODS))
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


def choose_curves(rules: MethodChoice) -> list[Method]:
    """Return the chosen rules, in the order given. Each has an exact or a simulated curve."""
    keys = _keys_with_curves()
    return _distinct_records("rules", keys if rules is None else rules, curve_record, keys=keys)


def curve_record(entry: Any) -> Method:
    """The record of a key, a `Method` or an estimator, which must have a learning curve."""
    if isinstance(entry, str):
        _checks.one_of("rule", entry, _keys_with_curves())
        return RULES[entry]
    if not isinstance(entry, Method):
        curve = estimator_curve(entry, param_grid=None)
        return replace(_as_record(entry), simulated_curve=curve)
    if not (entry.exact_curve or entry.simulated_curve):
        raise InputError(
            f"The method {entry.key!r} has no learning curve. Pass its estimator, or race it."
        )
    return entry


def _keys_with_curves() -> list[str]:
    return [key for key, rule in RULES.items() if rule.exact_curve or rule.simulated_curve]


def _distinct_records(
    argument: str, entries: Any, as_record: Callable[[Any], Method], keys: list[str]
) -> list[Method]:
    """At least one record, and no key twice. ``argument`` and ``keys`` are for the messages."""
    chosen = _as_records(entries, as_record)
    if not chosen:
        raise InputError(
            f"{argument} must list at least one of {keys}, or map names to estimators; "
            f"got {entries!r}."
        )
    for key, count in Counter(method.key for method in chosen).items():
        if count > 1:
            raise InputError(
                f"{argument} must differ in name; got {key!r} twice. Name them in a dict."
            )
    return chosen


def _as_records(methods: Any, as_record: Callable[[Any], Method]) -> list[Method]:
    """A record for each entry. The list is empty if ``methods`` is not a collection of entries."""
    if isinstance(methods, Mapping):
        return [_renamed(as_record(entry), key) for key, entry in methods.items()]
    # A single key is iterable, and so is a single estimator such as a forest.
    is_single_entry = isinstance(methods, str) or hasattr(methods, "fit")
    if is_single_entry or not isinstance(methods, Iterable):
        return []
    # An entry that is listed twice runs once.
    distinct = {entry if isinstance(entry, str) else id(entry): entry for entry in methods}
    return [as_record(entry) for entry in distinct.values()]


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
