import pytest

from tests.margin_lab.web.driving import checked_visitor


@pytest.fixture
def page(browser):
    """A new visitor's tab, whose script must throw no error."""
    with checked_visitor(browser) as tab:
        yield tab
