from functools import cache

import pytest
from streamlit.components.v2 import manifest_scanner

_scanned_once = cache(manifest_scanner.scan_component_manifests)


@pytest.fixture(autouse=True)
def installed_components(monkeypatch):
    """A server looks through the installed packages once, but each AppTest would do so again."""
    monkeypatch.setattr(manifest_scanner, "scan_component_manifests", _scanned_once)
