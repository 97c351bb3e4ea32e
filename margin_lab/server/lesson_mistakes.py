"""A teacher's mistakes, for the lessons page on the teacher's own machine."""

import orjson

from ..frames.lesson_check import CheckKey
from ..lessons import library
from ..model import markup
from ..model.words import as_code
from ..workers.process import WorkerError
from .service import Service


async def find(service: Service, *, computes: bool) -> list[dict[str, str]]:
    """Each with its lesson's key, as HTML. If it ``computes``, the first call is slow."""
    found = []
    for file in library.current().files:
        mistakes = list(file.mistakes)
        if computes and file.lesson and not file.is_ours:
            try:
                frame = await service.frame(CheckKey(file.lesson))
                causes = orjson.loads(frame.plain(b"}"))["mistakes"]
            except WorkerError as error:
                causes = [f"it cannot be shown: {as_code(error, longest=400)}"]
            mistakes += [f"{as_code(file.name)}, {cause}" for cause in causes]
        lead = "" if file.lesson else "A lesson was left out: "
        found += [{"key": file.key, "html": markup.html(lead + line)} for line in mistakes]
    return found
