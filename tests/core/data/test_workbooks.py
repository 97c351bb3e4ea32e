"""Workbooks read as their sheets show them, within limits."""

import datetime
import io
import zipfile

import openpyxl
import pytest

import core
from core.data import Limits, parse_table

ROWS = [["x", "y"], [1.022, "a"], [999, "b"]]


def workbook(change=lambda book: None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    change(book)
    book.save(file := io.BytesIO())
    return io.BytesIO(file.getvalue())


@pytest.mark.parametrize("decimal", [None, ".", ","])
def test_a_stored_number_is_never_in_doubt(decimal):
    X, y = core.read_table(workbook(Data=ROWS), "y", decimal=decimal)
    assert (X["x"].tolist(), y.tolist()) == ([1.022, 999], ["a", "b"])


def test_cells_of_every_kind_under_a_title():
    day = datetime.date(2024, 1, 31)
    rows = [
        ["Trial 7"],
        [],
        [None, "y", "share", "member", "seen", "dose"],
        [None, "a", 0.07, True, day, 0.1 + 0.2],
        [None, "b", 0.125, False, day, "#DIV/0!"],
        [None, "b", 1, False, day],
    ]

    def as_percent(book):
        for cell in book["Data"]["C"]:
            cell.number_format = "0%"

    X, _ = core.read_table(workbook(as_percent, Data=rows), "y", text="encode", missing="keep")
    assert X.fillna(-1).round(12).to_dict("list") == {
        "share": [7, 12.5, 100],
        "member": [1, 0, 0],
        "dose": [0.3, -1, -1],
    }
    assert X.attrs["units"] == {"share": "%"}


def test_the_sheet_is_found_or_chosen():
    sheets = {"Notes": [["Read me"]], "Old": ROWS, "New": [["z", "w"], [5, "p"], [6, "q"]]}
    assert parse_table(workbook(**sheets)).file.sheet == "Old"
    assert list(core.read_table(workbook(**sheets), "w")[0]) == ["z"]
    assert parse_table(workbook(**sheets), sheet="New").columns[0].name == "z"
    with pytest.raises(core.TableError, match="sheet= one of 'Notes', 'Old', 'New'"):
        parse_table(workbook(**sheets), sheet="Data")


def test_limits():
    with pytest.raises(core.TableError, match=r"unpacks to .* limit is 0\.01 MB"):
        parse_table(workbook(Data=ROWS), limits=Limits(unpacked=10_000))

    def far_cells(book):
        for row in range(4, 70):
            book["Data"].cell(row, 16_000, " ")

    with pytest.raises(core.TableError, match="too many cells"):
        parse_table(workbook(far_cells, Data=ROWS), limits=Limits(unpacked=10**6))


def test_damaged_workbooks_and_other_archives():
    whole = workbook(Data=ROWS)
    with zipfile.ZipFile(whole) as old, zipfile.ZipFile(cut := io.BytesIO(), "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name)[: -150 if "sheet1" in name else None])
    with zipfile.ZipFile(other := io.BytesIO(), "w") as archive:
        archive.writestr("table.csv", "x,y")
    for content in (whole.getvalue()[:900], cut.getvalue(), other.getvalue()):
        with pytest.raises(core.TableError, match="damaged workbook"):
            core.read_table(io.BytesIO(content), "y")


def test_the_sheet_and_its_hidden_rows_are_named():
    def hide(book):
        book["Data"].row_dimensions[3].hidden = True
        book["Data"].row_dimensions[4].height = 30

    X, _ = core.read_table(workbook(hide, Data=[*ROWS, [5, "b"]]), "y")
    sheet, hidden = X.attrs["notes"]
    assert ("'Data'" in sheet, hidden.endswith(": row 3."), len(X)) == (True, True, 3)


def test_an_old_workbook_is_refused_by_name():
    with pytest.raises(core.TableError, match=r"\.xls workbook.* as \.xlsx"):
        core.read_table(io.BytesIO(bytes.fromhex("d0cf11e0a1b11ae1") + bytes(500)), "y")
