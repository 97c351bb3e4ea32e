"""Integrals over balls and lattice rules, against closed forms."""

import math

import numpy as np
import pytest

from core import Circle, Corner, CustomDistribution, Line, MarginDistribution, Wave
from core.integrals.balls.direct import DirectBalls, Resolution
from core.integrals.balls.interpolated import tabulate
from core.integrals.balls.mixture import accurate_balls
from core.integrals.lattice.node_density import NodeDensity


def direct_balls(P, metric="euclidean", nodes=610):
    return DirectBalls(P, metric, Resolution(nodes=nodes, arcs=4), NodeDensity.initial(beta=2))


def linear(d=2):
    """A uniform density, with 2η − 1 = x₂/2."""
    return MarginDistribution(Line(0, 0), contrast=1, width=2, d=d)


def test_a_disc_that_one_wall_cuts_has_the_mass_and_centroid_of_a_circular_segment():
    balls, radius = direct_balls(linear()), 0.4
    x1, x2 = balls.nodes.x1, balls.nodes.x2
    to_wall = np.minimum(1 - np.abs(x2), radius)
    half_chord = np.sqrt(radius**2 - to_wall**2)
    area = radius**2 * (np.pi - np.arccos(to_wall / radius)) + to_wall * half_chord
    centroid = x2 - np.sign(x2) * 2 / 3 * half_chord**3 / area
    clear_of_sides = np.abs(x1) < 1 - radius
    assert (clear_of_sides & (half_chord > 0)).any()

    mass, mean_label = balls.at_radius(radius)
    assert mass[clear_of_sides] == pytest.approx(area[clear_of_sides] / 4, rel=1e-4)
    assert mean_label[clear_of_sides] == pytest.approx(centroid[clear_of_sides] / 2, abs=1e-4)


def test_the_radius_for_a_mass_is_found_directly_and_by_interpolation():
    direct, radius = direct_balls(linear()), 0.2
    radii = np.geomspace(0.05, 0.5, num=14)
    inside = np.maximum(np.abs(direct.nodes.x1), np.abs(direct.nodes.x2)) < 0.6
    for balls in (direct, tabulate(direct, np.log(radii), cell_sides=radii / 100)):
        found, _ = balls.with_mass(np.array([np.pi * radius**2 / 4]), votes=1)
        assert found[0, inside] == pytest.approx(radius, rel=1e-3)


def test_a_mixture_of_discs_has_the_volume_of_a_ball():
    direct, radius = direct_balls(linear(d=3)), 0.1
    mass, _ = accurate_balls(direct, low=radius, high=radius).at_radius(radius)
    assert mass.max() == pytest.approx(4 / 3 * math.pi * radius**3 / 8, rel=2e-3)


@pytest.mark.parametrize(
    "P",
    [
        MarginDistribution(Wave(), alpha=0.5, gamma=0.2),
        MarginDistribution(Circle(), alpha=2),
        MarginDistribution(Corner()),
        CustomDistribution.from_formula("(1 + sin(3*x1*x2))/2", density="2 + x1"),
    ],
)
def test_a_lattice_s_weights_add_up_to_the_signal_of_each_class(P):
    weight = direct_balls(P, nodes=4181).weight
    sums = weight[weight > 0].sum(), -weight[weight < 0].sum()
    assert sums == pytest.approx(P.totals, rel=0.01)
