"""The classification data sets that come with scikit-learn. Nothing is downloaded."""

from dataclasses import dataclass

from .labels import Label


@dataclass(frozen=True)
class BundledData:
    """A data set, with the class to set against the rest."""

    key: str
    name: str
    description: str
    credit: str
    label: str
    positive: Label

    def csv(self) -> bytes:
        """The data with all its classes, as a file that could have been uploaded."""
        from sklearn import datasets

        data = getattr(datasets, f"load_{self.key}")(as_frame=True)
        frame = data.data.assign(**{self.label: data.target_names[data.target]})
        return frame.to_csv(index=False).encode()

    def source_text(self) -> tuple[str, str]:
        """Python's imports and expression for the same file."""
        imports = f"import io\nfrom sklearn.datasets import load_{self.key}\n"
        frame = f"data.data.assign({self.label}=data.target_names[data.target])"
        loading = f"\ndata = load_{self.key}(as_frame=True)\n"
        return imports + loading, f"io.StringIO({frame}.to_csv(index=False))"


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
        ),
        BundledData(
            "iris",
            "Iris flowers",
            "Lengths and widths of the petals and sepals of three species of iris.",
            "R. A. Fisher (1936), as bundled with scikit-learn.",
            "species",
            "versicolor",
        ),
        BundledData(
            "wine",
            "Wines",
            "Chemical analyses of Italian wines from three cultivars.",
            f"M. Forina and others, PARVUS; donated by S. Aeberhard. {_COPY}",
            "cultivar",
            "class_1",
        ),
        BundledData(
            "digits",
            "Handwritten digits",
            "The darkness of each of 8 × 8 pixels in images of the ten digits.",
            f"E. Alpaydin and C. Kaynak (1998). {_COPY}",
            "digit",
            0,
        ),
    )
}
