"""Simulated users: students who move γ, and one who keeps a study running."""

import asyncio
import random
import time
from collections import Counter
from dataclasses import dataclass, field

from websockets.exceptions import WebSocketException

from harness.client import Client, PageError, visit

PAUSE_SECONDS = (2.0, 3.0)
FAILURES = (PageError, WebSocketException, OSError)


@dataclass
class Tally:
    waits: list[float] = field(default_factory=list)
    errors: Counter[str] = field(default_factory=Counter)
    studies: dict[str, float] = field(default_factory=dict)
    """How many runs of each study were done, the last one in part."""


def new_gamma(rng: random.Random) -> float:
    """Off the slider's steps, so that none comes twice."""
    return round(rng.uniform(0.1, 3.9), 9)


async def move_gamma(client: Client, rng: random.Random) -> float:
    """Seconds until the page is complete for a new γ."""
    before = [chart.spec for chart in client.shown("plotly_chart")]
    start = time.perf_counter()
    await client.slide("γ", new_gamma(rng))
    wait = time.perf_counter() - start
    if [chart.spec for chart in client.shown("plotly_chart")] in ([], before):
        raise PageError("No new chart came.")
    return wait


async def student(client: Client, rng: random.Random, seconds: float, tally: Tally) -> None:
    """Move γ every 2 to 3 s, or as soon as the last move is answered if that takes longer."""
    start = time.monotonic()
    due = start + rng.uniform(0, PAUSE_SECONDS[0])
    while due < start + seconds:
        await asyncio.sleep(due - time.monotonic())
        try:
            tally.waits.append(await move_gamma(client, rng))
        except FAILURES as error:
            tally.errors[repr(error)] += 1
            if not isinstance(error, PageError):
                return
        due = max(due + rng.uniform(*PAUSE_SECONDS), time.monotonic())


async def researcher(url: str, address: str, tally: Tally, started: asyncio.Event) -> None:
    """Run a study again and again until cancelled, polling it as a browser does."""
    tally.studies[address] = finished = 0
    try:
        async with visit(url, address) as client:
            while True:
                await client.click("Run")
                started.set()
                while client.is_polling:
                    for bar in client.shown("progress"):
                        tally.studies[address] = finished + bar.value / 100
                    await client.poll()
                if not any(text.body == "Finished." for text in client.shown("markdown")):
                    raise PageError(f"{address} stopped early.")
                tally.studies[address] = finished = finished + 1
    except FAILURES as error:
        tally.errors[repr(error)] += 1
    finally:
        started.set()
