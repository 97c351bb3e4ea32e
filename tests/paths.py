"""Folders that tests at any depth read."""

from pathlib import Path

ROOT = Path(__file__).parents[1]
REFERENCE_FOLDER = ROOT / "tests" / "reference"
