"""The example notebook. tests/deploy/test_wheel.py runs it, on the installed wheel."""

import os
from pathlib import Path

import nbformat
from nbclient import NotebookClient

NOTEBOOK = Path(__file__).parents[1] / "examples" / "own_race.ipynb"

CLAIMS = """
assert core.race_ranking(rows)["method"].tolist()[::3] == ["quadratic", "straight line"]
slopes = core.race_slopes(rows).set_index("method")["slope"]
assert abs(slopes["straight line"]) < 0.15 < slopes.drop("straight line").min()
assert (table["slope"] > table["guarantee"]).sum() == table["guarantee"].count() == 5
print(core.__file__)
"""


def run_notebook(folder, env):
    """Run it in an empty folder, with these variables set. Return the file of its `core`."""
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell(CLAIMS))
    own = {"IPYTHONDIR": str(folder), "PLOTLY_RENDERER": "plotly_mimetype"}
    NotebookClient(notebook, timeout=300).execute(cwd=str(folder), env=os.environ | own | env)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    shown = [one for one in outputs if "application/vnd.plotly.v1+json" in one.get("data", ())]
    assert len(shown) == 5
    assert not [one.text for one in outputs if one.get("name") == "stderr"]
    return Path(outputs[-1].text.strip())


def test_it_is_stored_without_outputs():
    cells = nbformat.read(NOTEBOOK, as_version=4).cells
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in cells)
