"""Prints the cost of a link to /trees in the earlier release, whose folder is on the path."""

import json
import sys
from importlib import import_module
from multiprocessing import get_context
from urllib.parse import parse_qsl

from _cost import Cost, cost

compute, links, topics = (import_module(f"ui.{name}") for name in ("compute", "links", "topics"))


def measure(query: str) -> Cost:
    trees = next(topic for topic in topics.TOPICS if topic.slug == "trees")
    view, asked = trees.views[0], links.read(trees, dict(parse_qsl(query))).values

    def frame() -> list[str]:
        result = compute.compute(view, topics.DEFAULTS | asked)
        return [chart(result).to_json() for chart in view.charts]

    return cost(frame)


import_module("core.rules.tree").warm_up()
with get_context("fork").Pool(1, maxtasksperchild=1) as pool:
    print(json.dumps(pool.map(measure, sys.argv[1:], chunksize=1)))
