"""Every numerical tolerance. Coefficients and gradients are those of standardised columns."""

# Times this close, absolutely or relative to their mean, are tied: R's rule.
TIME_TIE = 2.0**-26

# A Cholesky pivot below this share of the largest information marks an aliased column: R's rule.
ALIASED_PIVOT = 2.0**-39
# Once a fit is under way, a pivot this small beside its own column's information is rounding noise.
LOST_PIVOT = 1e-14
# A gene that keeps less than this share of its information after adjustment is not tested.
EXPLAINED_GENE = 1e-9

# Newton's method takes one last step once that step promises less than this in 2 × log-likelihood.
NEWTON_GAIN = 1e-9
NEWTON_ITERATIONS = 60
STEP_HALVINGS = 25
# Steps shrink quadratically at a maximum, but keep their length on the way to infinity.
UNBOUNDED_STEP = 1e-4
# A fall in the objective below this share of it is rounding, and does not reject a step.
ROUNDING = 1e-13

# The vectorised per-gene fit stops at steps this short, and leaves slower genes to the general fit.
GENE_STEP = 1e-7
GENE_ITERATIONS = 8
# A short step with a standard error above this comes from a vanished gradient, not from a maximum.
GENE_ERROR = 10.0

# The largest violation of the optimality conditions, per patient, in a returned lasso solution ...
LASSO_EXACT = 1e-9
# ... and in the inner folds, which only choose among penalties that lie 5 to 9% apart.
LASSO_TUNING = 1e-4
LASSO_ITERATIONS = 200
# Where the curvature has all but vanished, a Newton step is far too long. This is the longest.
LASSO_STEP = 10.0
LASSO_ROUNDS = 20
# Coordinate descent ends at a sweep that gains this share of what its first one did.
LASSO_PROGRESS = 1e-3
LASSO_SWEEPS = 300
# The share of its curvature that a column is always credited with: above single-precision noise.
LASSO_PIVOT = 1e-6
# A path ends when it explains this share of the deviance, and its coefficients begin to run off.
SATURATED = 0.99
# It also ends if no solution is found once log hazards differ by this much between patients.
RUNAWAY = 100.0

# A stagewise method stops when no gene's score is larger than this.
FLAT_GRADIENT = 1e-8
