"""Studies over several named distributions: the columns that label their rows, and summaries."""

import hashlib
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import fields, is_dataclass
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from .._errors import InputError
from ..distributions.base import Distribution, check_distribution

Distributions: TypeAlias = Distribution | Mapping[Any, Distribution]
"""One distribution, or a dict of them by name. A name is a text or a number."""

NAME = "distribution_name"
NAME_COLUMNS = [NAME, "parameter", "parameter_value"]

_DIGEST_COORDINATES = 20_000
"""The size of the sample that identifies a distribution. It is drawn in a few milliseconds."""


def labelled(distributions: Distributions) -> list[tuple[Distribution, dict[str, Any]]]:
    """Each distribution, with the values of the columns that label its rows.

    All get ``distribution``, which is a digest. Those of a dict also get ``distribution_name``. If
    they differ in just one number, they get its name and value as ``parameter`` and
    ``parameter_value``.
    """
    if not isinstance(distributions, Mapping):
        if isinstance(distributions, list | tuple):
            raise InputError(
                "Several distributions need names. Give a dict, such as {'first': P, 'second': Q}."
            )
        check_distribution(distributions)
        return [(distributions, {"distribution": _digest(distributions)})]
    if not distributions:
        raise InputError("The dict of distributions is empty. Give at least one, by name.")
    for name, P in distributions.items():
        if not (name.strip() if isinstance(name, str) else _is_finite_number(name)):
            raise InputError(
                f"A distribution's name must be a text or a finite number; got {name!r}."
            )
        check_distribution(P)
    varying = _varying_parameter(list(distributions.values()))
    return [
        (P, {"distribution": _digest(P), NAME: name, **parameter})
        for (name, P), parameter in zip(distributions.items(), varying, strict=True)
    ]


def has_names(rows: Any) -> bool:
    """Whether these are rows of a study over named distributions, and there is at least one."""
    return isinstance(rows, pd.DataFrame) and NAME in rows and not rows.empty


def for_each_name(
    summary: Callable[[pd.DataFrame], pd.DataFrame], rows: pd.DataFrame
) -> pd.DataFrame:
    """The summaries of each named distribution's rows, joined, with the names in front."""
    columns = [column for column in NAME_COLUMNS if column in rows]
    tables = []
    for _, own in rows.groupby(NAME, sort=False, dropna=False):
        table = summary(own.drop(columns=columns))
        tables.append(table.assign(**own[columns].iloc[0].to_dict())[[*columns, *table]])
    joined = pd.concat(tables, ignore_index=True)
    return joined.astype(rows.dtypes[columns].to_dict())


def _digest(P: Distribution) -> str:
    """P's class and a digest of its repr, of a sample, and of η on that sample.

    A user's repr may leave parameters out, and a sample may miss a small region, so both count.
    """
    X, _ = P.sample(max(1, _DIGEST_COORDINATES // P.d), 0)
    values = np.column_stack([X, P.eta(X)]).astype(np.float32)
    without_addresses = re.sub(r" at 0x[0-9a-fA-F]+", "", repr(P))
    digest = hashlib.sha256(without_addresses.encode() + values.tobytes())
    return f"{type(P).__name__} {digest.hexdigest()[:8]}"


def _varying_parameter(distributions: list[Distribution]) -> list[dict[str, Any]]:
    """For each, the name and the value of the one number in which they all differ, or {}."""
    settings = [dict(_parameters(P, path="")) for P in distributions]
    differing = [
        path
        for path in set().union(*settings)
        if len({repr(one.get(path)) for one in settings}) > 1
    ]
    if len(differing) == 1:
        (path,) = differing
        values: list[Any] = [one.get(path) for one in settings]
        if all(map(_is_finite_number, values)) and len(set(values)) == len(values):
            return [{"parameter": path, "parameter_value": float(value)} for value in values]
    return [{} for _ in distributions]


def _parameters(value: Any, path: str) -> Iterator[tuple[str, Any]]:
    """The values inside nested dataclasses and tuples, by paths such as "noise[0].radius"."""
    if is_dataclass(value):
        yield path, type(value)
        for field in fields(value):
            yield from _parameters(getattr(value, field.name), f"{path}.{field.name}".lstrip("."))
    elif isinstance(value, tuple):
        for index, item in enumerate(value):
            yield from _parameters(item, f"{path}[{index}]")
    else:
        yield path, value


def _is_finite_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and np.isfinite(float(value))
