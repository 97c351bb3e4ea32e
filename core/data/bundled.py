"""The classification data sets that come with scikit-learn. Nothing is downloaded."""

from dataclasses import dataclass

from .labels import Label


@dataclass(frozen=True)
class BundledData:
    """One data set.

    Attributes
    ----------
    key : what follows ``load_`` in the name of scikit-learn's function.
    name, description, credit : the words that a page shows.
    label, positive : the name to give the column of classes, and the class to set against the rest.
    """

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
        """Python source for the same file: the statements to run first, and an expression."""
        imports = f"import io\nfrom sklearn.datasets import load_{self.key}\n"
        frame = f"data.data.assign({self.label}=data.target_names[data.target])"
        loading = f"\ndata = load_{self.key}(as_frame=True)\n"
        return imports + loading, f"io.StringIO({frame}.to_csv(index=False))"


_UCI_CREDIT = "UCI Machine Learning Repository, as bundled with scikit-learn."

BUNDLED_DATA = {
    data.key: data
    for data in (
        BundledData(
            key="breast_cancer",
            name="Breast cancer",
            description=(
                "Measurements of cell nuclei in images of benign and malignant breast masses."
            ),
            credit=f"W. H. Wolberg, W. N. Street and O. L. Mangasarian (1995). {_UCI_CREDIT}",
            label="diagnosis",
            positive="malignant",
        ),
        BundledData(
            key="iris",
            name="Iris flowers",
            description="Lengths and widths of the petals and sepals of three species of iris.",
            credit="R. A. Fisher (1936), as bundled with scikit-learn.",
            label="species",
            positive="versicolor",
        ),
        BundledData(
            key="wine",
            name="Wines",
            description="Chemical analyses of Italian wines from three cultivars.",
            credit=f"M. Forina and others, PARVUS; donated by S. Aeberhard. {_UCI_CREDIT}",
            label="cultivar",
            positive="class_1",
        ),
        BundledData(
            key="digits",
            name="Handwritten digits",
            description="The darkness of each of 8 × 8 pixels in images of the ten digits.",
            credit=f"E. Alpaydin and C. Kaynak (1998). {_UCI_CREDIT}",
            label="digit",
            positive=0,
        ),
    )
}
