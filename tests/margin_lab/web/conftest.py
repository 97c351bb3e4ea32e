import pytest

from tests.margin_lab.web.driving import watched


@pytest.fixture
def page(browser):
    """A new visitor's tab, whose script must throw no error."""
    with watched(browser) as tab:
        yield tab
