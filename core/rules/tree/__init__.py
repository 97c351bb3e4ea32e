"""Classification trees: greedy growth with exact pruning (CART), and optimal trees.

The estimators are in ``pruned`` and ``optimal``, and the fitted structure is in ``nodes``. The
modules that start with an underscore hold the numba kernels, which ``_grower`` drives.
"""
