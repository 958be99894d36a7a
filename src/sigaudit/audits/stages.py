"""The stages of the audits."""

from sigaudit.runner.stage import Stage

CROSS_VALIDATION = Stage("cross-validation", stream="cross-validation")
LEAKY_CROSS_VALIDATION = Stage("leaky cross-validation", stream="leaky cross-validation")
RHO2_BY_CHANCE = Stage("rho² by chance", stream="rho² by chance")
SIGNAL = Stage("signal", stream="signal")
CURVES_BY_CHANCE = Stage("curves by chance", stream="curves by chance")
ADDED_VALUE = Stage("added value", stream="added value")
SPLITS = Stage("splits and settings", stream="splits and settings")
STABILITY_BY_CHANCE = Stage("stability by chance", stream="stability by chance")
LEARNING_CURVE = Stage("learning curve", stream="learning curve")
LEAVING_OUT_GROUPS = Stage("leaving out each group", stream="leaving out each group")
GLOBAL_TEST = Stage("global test", stream="global test")
ADJUSTED_GLOBAL_TEST = Stage("adjusted global test", stream="adjusted global test")
PICKING_THE_WINNER = Stage("picking the winner", stream="picking the winner")
SAM = Stage("SAM", stream="SAM")
RESAMPLING = Stage("resampling patients", stream="resampling patients")
RANDOM_SIGNATURES = Stage("random signatures", stream="random signatures")
