"""The classification data sets that come with scikit-learn. Nothing is downloaded."""

import io
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pandas as pd
from sklearn import datasets

from .labels import Label
from .read import select_columns
from .table import Table, parse_table


@dataclass(frozen=True)
class BundledData:
    """A data set, with the class to set against the rest and two features to draw it on."""

    key: str
    name: str
    description: str
    credit: str
    label: str
    positive: Label
    plane: tuple[str, str]
    _loader: Callable[..., Any]

    def table(self) -> Table:
        """The data with all its classes, as if it had been uploaded."""
        data = self._loader(as_frame=True)
        frame = data.data.assign(**{self.label: data.target_names[data.target]})
        return parse_table(io.StringIO(frame.to_csv(index=False)))

    def load(self) -> tuple[pd.DataFrame, pd.Series]:
        """Features and two classes, as `read_table` returns them."""
        return select_columns(self.table(), self.label, positive=self.positive)


_COPY = "UCI Machine Learning Repository, as bundled with scikit-learn."

BUNDLED_DATA = {
    data.key: data
    for data in (
        BundledData(
            "breast_cancer",
            "Breast cancer",
            "Measurements of cell nuclei in images of benign and malignant breast masses.",
            f"W. H. Wolberg, W. N. Street and O. L. Mangasarian (1995). {_COPY}",
            "diagnosis",
            "malignant",
            ("worst radius", "worst concave points"),
            datasets.load_breast_cancer,
        ),
        BundledData(
            "iris",
            "Iris flowers",
            "Lengths and widths of the petals and sepals of three species of iris.",
            "R. A. Fisher (1936), as bundled with scikit-learn.",
            "species",
            "versicolor",
            ("petal length (cm)", "petal width (cm)"),
            datasets.load_iris,
        ),
        BundledData(
            "wine",
            "Wines",
            "Chemical analyses of Italian wines from three cultivars.",
            f"M. Forina and others, PARVUS; donated by S. Aeberhard. {_COPY}",
            "cultivar",
            "class_1",
            ("alcohol", "color_intensity"),
            datasets.load_wine,
        ),
        BundledData(
            "digits",
            "Handwritten digits",
            "The darkness of each of 8 × 8 pixels in images of the ten digits.",
            f"E. Alpaydin and C. Kaynak (1998). {_COPY}",
            "digit",
            0,
            ("pixel_4_4", "pixel_3_4"),
            datasets.load_digits,
        ),
    )
}
