"""Prints the cost of a link to /trees in the earlier release, whose folder is on the path."""

import json
import sys
from importlib import import_module
from multiprocessing import get_context
from urllib.parse import parse_qsl

from _cost import Cost, cost

from core.classifiers.tree.pruned import warm_up

compute, links, topics = (import_module(f"ui.{name}") for name in ("compute", "links", "topics"))


def measure(query: str) -> Cost:
    link = links.read(
        next(one for one in topics.TOPICS if one.slug == "trees"), dict(parse_qsl(query))
    )

    def frame() -> list[str]:
        result = compute.compute(link.view, link.settings)
        return [chart(result).to_json() for chart in link.view.charts]

    return cost(frame)


warm_up()
with get_context("fork").Pool(2, maxtasksperchild=1) as pool:
    print(json.dumps(pool.map(measure, sys.argv[1:], chunksize=1)))
