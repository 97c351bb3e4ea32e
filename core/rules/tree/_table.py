"""The columns of the node table that the tree kernels share.

A node is a row. Its children are rows LEFT and LEFT + 1, which come after it; a leaf has −1.
START is where the node's stretch of the sorted columns begins.
"""

LEFT, COLUMN, SIZE, POSITIVES, DEPTH, START = FIELDS = range(6)
