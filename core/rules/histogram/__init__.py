"""The histogram rule of [BS]: a majority vote in each cell of a grid.

Fitting: `estimators`, `partitioning` and `scaled` count labels with `cells`. `boxes` describes a
fitted rule for integration, and `report` gives its true cost, cell by cell.

The mean risk over all samples: `expected_risk` sums over a `cell_table`, which `cell_blocks` and
`weighted_cells` keep short. `slalom_risk` and `slalom_columns` do the same on the slalom family.

The risk from sample to sample: `risk_distribution` draws it for the `uncertain_cells`, with
`exact_draws` or `large_sample_draws`. `wrong_votes` gives each cell's chance of a wrong vote.

The best side: `tuning` leads the search. `side_candidates` proposes sides, with the help of
`boundary_segments` and `fitting_sides`. `side_prediction` chooses among them, and `side_risks`
evaluates them.
"""
