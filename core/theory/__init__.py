"""Rates, bounds and penalties, from two papers that the modules cite by these keys.

[BS] Blaschzyk and Steinwart, Improved classification rates under refined margin conditions,
arXiv:1610.09109.

[GM] Gey and Mary-Huard, Risk bounds for embedded variable selection in classification trees,
arXiv:1108.0757.
"""
