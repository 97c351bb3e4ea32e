"""The examples in the docs run, and what the docs point to exists."""

import doctest
import re
from functools import reduce
from pathlib import Path

import pytest

import core
from ui import limits, links
from ui.lessons.course import LESSONS
from ui.topics import TOPICS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def text(name):
    return (ROOT / name).read_text(encoding="utf-8")


def examples(name):
    return re.findall(r"```python\n(.*?)```", text(name), re.DOTALL)


def test_the_readme_s_example_prints_what_its_comments_say(capsys):
    (example,) = examples("README.md")
    exec(example, {})
    assert capsys.readouterr().out.split() == re.findall(r"# (\d\.\d+)", example)


def test_the_guide_to_core():
    guide = doctest.DocTestParser().get_doctest("\n".join(examples("docs/core.md")), {}, "", "", 0)
    outcome = doctest.DocTestRunner().run(guide)
    assert outcome.attempted > 20
    assert not outcome.failed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_files_that_are_named_exist(page):
    linked = [page.parent / to for to in re.findall(r"\]\((?!http)([^#)]+)", text(page))]
    named = [ROOT / path for path in re.findall(r"`((?:tests|ui|core)/[\w/]+\.\w+)`", text(page))]
    assert [path for path in linked + named if not path.exists()] == []


def test_the_table_of_the_papers_names_real_functions_and_views():
    rows = [row.split("|") for row in text("docs/papers.md").splitlines() if "`tests/" in row]
    assert len(rows) > 20
    for _, _, functions, address, _, _ in rows:
        for name in re.findall(r"`(.+?)`", functions):
            assert callable(reduce(getattr, name.split("."), core))
        slug, _, view = address.strip(" `/").partition("?view=")
        topic = next(topic for topic in TOPICS if topic.slug == slug)
        assert not view or not links.read(topic, {"view": view}).notices


def test_the_teaching_guide_lists_every_view_lesson_and_limit():
    guide = text("docs/teaching.md")
    for record in (*LESSONS, *(view for topic in TOPICS for view in topic.views)):
        assert f"`{record.key}`" in guide
    for limit in (limits.MAX_N, limits.MAX_P, limits.MAX_TABLE_VALUES, limits.MAX_SWEEP_N):
        assert f" {limit:,} " in guide
