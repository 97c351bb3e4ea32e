"""The rules whose records declare a learning curve, and the study of the simulated ones."""

from collections.abc import Iterator

import pandas as pd

import core

SIZES = tuple(10**power for power in range(2, 10))


def exact_rules() -> dict[str, core.ExactCurve]:
    """The keys of the rules that have an exact curve, each with that curve."""
    return {key: rule.exact_curve for key, rule in core.RULES.items() if rule.exact_curve}


def simulated_rules() -> dict[str, core.SimulatedCurve]:
    """The same for the rules that have only a simulated curve."""
    others = {key: rule for key, rule in core.RULES.items() if not rule.exact_curve}
    return {key: rule.simulated_curve for key, rule in others.items() if rule.simulated_curve}


def declared_curves() -> dict[str, core.ExactCurve | core.SimulatedCurve]:
    """All the curves by their rules' keys, with the exact ones first."""
    return {**exact_rules(), **simulated_rules()}


def simulate(P: core.PlanarDistribution, seed: int) -> core.Study:
    """A chunk for each point of the simulated curves, by rising n, so that they grow together."""
    points = [(n, rule) for n in SIZES for rule in simulated_rules()]

    def chunks_from(first: int) -> Iterator[pd.DataFrame]:
        begun = set()
        endings: dict[str, pd.DataFrame] = {}
        for n, rule in points[first:]:
            if rule in endings:  # The search would only take long to run out again.
                yield endings[rule].assign(n=n)
                continue
            row = core.simulated_learning_curve(P, [n], rule=rule, seed=seed).run()
            if not row["why_not"].iloc[0]:
                begun.add(rule)
            elif rule in begun:
                endings[rule] = row
            yield row

    return core.Study(lambda: chunks_from(0), length=len(points), resume=chunks_from)


def simulated_tables(rows: pd.DataFrame | None) -> dict[str, pd.DataFrame]:
    """The rows of `simulate` by rule. A curve that has ended stays so, also in a resumed study."""
    tables = {}
    for rule, own in [] if rows is None else rows.groupby("method", sort=False):
        columns = ["n", "excess_risk", "std_error", "repeats", "cells", "why_not"]
        table = own.reindex(columns=[*columns, *simulated_rules()[rule].parameters])
        table = table.reset_index(drop=True)
        is_known = table["excess_risk"].notna()
        has_ended = (is_known.cummax() & ~is_known).cummax()
        if has_ended.any():
            last_rows = table.index.where(~has_ended, has_ended.idxmax())
            table = table.loc[last_rows].reset_index(drop=True).assign(n=table["n"])
        table.insert(0, "rule", rule)
        tables[rule] = table
    return tables
