"""Margin Lab: distributions with known risks, and the rules that learn them.

The names listed here are the public interface. Submodules are private and may change.
"""

from .analysis.assumptions import check_assumptions
from .analysis.constants import margin_constants
from .analysis.expected import approximation_error, expected_excess_risk, risk_against_s
from .analysis.histogram_report import cell_report, split_risks
from .analysis.profiles import control_profile, margin_profile
from .analysis.risk import excess_risk
from .analysis.split import near_far_split
from .classifiers.histogram import HistogramRule, TrainValidateHistogram
from .classifiers.tree import PrunedTree
from .data.read import read_table
from .distributions.boundaries import Checker, Circle, Corner, Line, Wave
from .distributions.margin import MarginDistribution
from .distributions.noise import NoiseRegion
from .studies.learning_curve import exact_learning_curve, local_slopes
from .theory.bounds import HistogramBound
from .theory.rates import guarantees, rate_exponents
from .analysis.guarantee_grid import guarantee_grid
from .analysis.tree_path import pruning_report
