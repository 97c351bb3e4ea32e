"""Trees in plain Python with exact fractions: slow, and plainly what the definitions say."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise, product

import numpy as np
import pytest


@dataclass
class SlowTree:
    negatives: int
    positives: int
    column: int = -1
    threshold: float = np.nan
    children: tuple = ()

    @classmethod
    def grow(cls, X, y, criterion="gini", max_depth=np.inf):
        """y is 0 or 1."""
        node = cls(int((y == 0).sum()), int(y.sum()))
        if node.errors == 0 or max_depth == 0:
            return node
        splits = []
        for j in range(X.shape[1]):
            for low, high in pairwise(np.unique(X[:, j])):
                right = X[:, j] > low
                sides = [(int(y[s].sum()), int(s.sum())) for s in (~right, right)]
                gini = sum(Fraction(a * (m - a), m) for a, m in sides)
                errors = sum(min(a, m - a) for a, m in sides) if criterion != "gini" else 0
                splits.append((errors, gini, j, (low + high) / 2))
        if splits:
            node.column, node.threshold = min(splits)[2:]
            right = X[:, node.column] > node.threshold
            node.children = tuple(
                cls.grow(X[s], y[s], criterion, max_depth - 1) for s in (~right, right)
            )
        return node

    @property
    def errors(self):
        return min(self.negatives, self.positives)

    def splits(self):
        if not self.children:
            return (self.negatives, self.positives)
        return (self.column, self.threshold, *(child.splits() for child in self.children))

    def subtrees(self):
        """The (leaves, errors) of every pruned subtree."""
        sizes = {(1, self.errors)}
        if self.children:
            pairs = product(*(child.subtrees() for child in self.children))
            sizes |= {(a[0] + b[0], a[1] + b[1]) for a, b in pairs}
        return sizes

    def pruned(self, squared_price):
        """(tree, leaves, errors) of the smallest minimiser of errors + price·leaves."""
        if self.children:
            trees, leaves, errors = zip(
                *(child.pruned(squared_price) for child in self.children), strict=True
            )
            if Fraction(self.errors - sum(errors), sum(leaves) - 1) ** 2 > squared_price:
                tree = SlowTree(self.negatives, self.positives, self.column, self.threshold, trees)
                return tree, sum(leaves), sum(errors)
        return SlowTree(self.negatives, self.positives), 1, self.errors

    def sequence(self):
        """(leaves, errors, price): the lower convex hull of all the subtrees, root first."""
        sizes, rows, (leaves, errors) = self.subtrees(), [], (1, self.errors)
        while later := [(Fraction(errors - e, k - leaves), k, e) for k, e in sizes if e < errors]:
            price, k, e = max(later)
            rows.append((leaves, errors, price))
            leaves, errors = k, e
        return [*rows, (leaves, errors, Fraction(0))]

    def predict(self, x):
        if self.children:
            return self.children[int(x[self.column] > self.threshold)].predict(x)
        return int(self.positives >= self.negatives)


@pytest.fixture
def slow_tree():
    return SlowTree


@pytest.fixture
def tied_sample():
    """Noisy samples whose columns range from two distinct values to no repeats at all."""

    def draw(seed, n=40):
        rng = np.random.default_rng(seed)
        levels = rng.choice([2, 4, 9, 10**9], size=rng.integers(1, 5))
        X = rng.integers(levels, size=(n, len(levels))) / 4
        y = (X[:, -1] > np.median(X[:, -1])) ^ (rng.random(n) < 0.3)
        return X, y.astype(int)

    return draw
