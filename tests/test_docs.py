"""The examples in the docs run, and what the docs point to exists."""

import doctest
import re
from operator import attrgetter
from pathlib import Path
from pkgutil import resolve_name

import pytest

import core
from margin_lab.frames.lesson_keys import LessonKey
from margin_lab.lessons import lesson, library, quantities
from margin_lab.model import limits
from margin_lab.views import catalogue

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def text(name):
    return (ROOT / name).read_text(encoding="utf-8")


def examples(name, language="python"):
    return re.findall(rf"```{language}\n(.*?)```", text(name), re.DOTALL)


def test_the_readme_s_example_prints_what_its_comments_say(capsys):
    (example,) = examples("README.md")
    exec(example, {})
    assert capsys.readouterr().out.split() == re.findall(r"# (\d\.\d+)", example)


@pytest.mark.parametrize("page", [*filter(examples, PAGES[1:])], ids=lambda page: page.name)
def test_a_page_s_examples(page):
    source = "\n".join(examples(page))
    guide = doctest.DocTestParser().get_doctest(source, {"__name__": __name__}, page.name, "", 0)
    outcome = doctest.DocTestRunner().run(guide)
    assert outcome.attempted
    assert not outcome.failed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_files_and_headings_that_are_named_exist(page):
    links = re.findall(r"\]\((?!http)([^#)]*)#?([^)]*)\)", text(page))
    paths = re.findall(r"`((?:tests|margin_lab|core)/[\w/]+\.\w+)`", text(page))
    named = [ROOT / path for path in paths]
    assert [
        path for path in [page.parent / to for to, _ in links] + named if not path.exists()
    ] == []
    for to, anchor in (link for link in links if link[1]):
        headings = re.findall(r"(?m)^#+ (.*)", text(page.parent / to if to else page))
        assert anchor in [re.sub(r"[^\w -]", "", one).lower().replace(" ", "-") for one in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_calls_that_are_named_exist(page):
    """`core.name` and `core.plot.name` anywhere, and a call in the first column of a table."""
    for name in re.findall(r"\bcore\.((?:plot\.)?[A-Za-z]\w*)", text(page)):
        assert name == "md" or resolve_name(f"core.{name}") is not None
    public = {*core.__all__, *core.plot.__all__}
    for table in re.findall(r"(?m)^\| call \|.*\n((?:\|.*\n)+)", text(page)):
        assert set(re.findall(r"(?m)^\| `(?:plot\.)?(\w+)", table)) <= public


def test_links_to_views_open_as_written():
    """None of their values falls back to a default."""
    addresses = {
        address
        for page in PAGES
        for address in re.findall(r"/\w*\?[\w.]+=[^\s`\"|)]+", text(page))
        if not address.startswith("/lessons") and page.name != "CHANGELOG.md"
    }
    assert len(addresses) > 10
    for address in addresses:
        assert not catalogue.follow(address)[1].notices, address


def test_the_table_of_the_papers_names_real_functions_and_views():
    rows = [row.split(" | ") for row in text("docs/papers.md").splitlines() if "`tests/" in row]
    assert len(rows) > 20
    for _, functions, addresses, _ in rows:
        for name in re.findall(r"`(.+?)`", functions):
            assert callable(attrgetter(name)(core))
        for address in re.findall(r"`(.+?)`", addresses):
            assert not catalogue.follow(address)[1].notices


def test_the_teaching_guide_lists_every_view_and_limit():
    guide = text("docs/teaching.md")
    for view in (view for topic in catalogue.TOPICS for view in topic.views):
        assert f"`{view.key}`" in guide
    for limit in (limits.MAX_N, limits.MAX_P, limits.MAX_FORMULA_LENGTH):
        assert f" {limit:,} " in guide


def test_the_guide_to_lessons_lists_ours_and_its_example_is_true():
    guide = text("docs/lessons.md")
    assert all(f"| `{one.key}` |" in guide for one in library.current().lessons)
    (example,) = examples("docs/lessons.md", "toml")
    said = LessonKey(lesson.read("example", example.encode())).frame()["explanation"]
    before, after = map(int, re.findall(r" (\d+)", said))
    assert before < after


def test_every_number_that_the_lesson_format_promises_is_there():
    rows = re.findall(r"(?m)^\| `(/.*?)` \|(.*)\|(.*)\|", text("docs/lessons.md"))
    assert len(rows) > 5
    for address, *columns in rows:
        link = catalogue.follow(address)[1]
        first, second = (set(re.findall(r"`(\w+)`", column)) for column in columns)
        assert first <= set(quantities.offered(link)), address
        later = quantities.results(link.view, format=2).keys() - quantities.results(link.view)
        assert second == later, address
