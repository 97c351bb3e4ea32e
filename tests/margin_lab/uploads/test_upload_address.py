"""An address can reach a proxy's log, so it tells nothing of an upload."""

from tests.margin_lab.uploads.test_your_data import csv, is_fitted, opened, uploaded


def test_the_address_does_not_name_the_file():
    app = uploaded(csv(), opened(), "patients.csv")
    assert is_fitted(app)
    assert "file" in app.query_params
    assert "patients" not in str(app.query_params)
