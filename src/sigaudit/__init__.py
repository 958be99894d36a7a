"""What a prognostic gene signature is really worth."""

from importlib import import_module
from typing import TYPE_CHECKING

from sigaudit.messages import InputError
from sigaudit.version import __version__

if TYPE_CHECKING:
    from sigaudit import recipes
    from sigaudit.api.audit import audit, rerun
    from sigaudit.api.compare import compare
    from sigaudit.api.inspect import inspect
    from sigaudit.api.predict import predict
    from sigaudit.api.result_kinds import AuditResult, Comparison, load_result
    from sigaudit.api.screen import screen, screen_report
    from sigaudit.api.simulate import simulate
    from sigaudit.api.studies import design, reproduce
    from sigaudit.api.validate import validate
    from sigaudit.cohort.cohort import Cohort
    from sigaudit.cohort.patients import Patients
    from sigaudit.readers.files import read_cohort, read_patients
    from sigaudit.recipes.signature import Signature
    from sigaudit.recipes.signature_file import load_signature
    from sigaudit.stats.accuracy import auc, brier
    from sigaudit.stats.concordance import concordance
    from sigaudit.stats.cox import cox
    from sigaudit.stats.curves import kaplan_meier, logrank
    from sigaudit.stats.lasso import elastic_net
    from sigaudit.stats.rho2 import rho2

__all__ = [
    "AuditResult",
    "Cohort",
    "Comparison",
    "InputError",
    "Patients",
    "Signature",
    "__version__",
    "auc",
    "audit",
    "brier",
    "compare",
    "concordance",
    "cox",
    "design",
    "elastic_net",
    "inspect",
    "kaplan_meier",
    "load_result",
    "load_signature",
    "logrank",
    "predict",
    "read_cohort",
    "read_patients",
    "recipes",
    "reproduce",
    "rerun",
    "rho2",
    "screen",
    "screen_report",
    "simulate",
    "validate",
]

# Each name is imported on first use: Numba and pandas take a second, which `--help` should not.
_HOMES = {
    "api.audit": ("audit", "rerun"),
    "api.compare": ("compare",),
    "api.inspect": ("inspect",),
    "api.predict": ("predict",),
    "api.result_kinds": ("AuditResult", "Comparison", "load_result"),
    "api.screen": ("screen", "screen_report"),
    "api.simulate": ("simulate",),
    "api.studies": ("design", "reproduce"),
    "api.validate": ("validate",),
    "cohort.cohort": ("Cohort",),
    "cohort.patients": ("Patients",),
    "readers.files": ("read_cohort", "read_patients"),
    "recipes.signature": ("Signature",),
    "recipes.signature_file": ("load_signature",),
    "stats.accuracy": ("auc", "brier"),
    "stats.concordance": ("concordance",),
    "stats.cox": ("cox",),
    "stats.curves": ("kaplan_meier", "logrank"),
    "stats.lasso": ("elastic_net",),
    "stats.rho2": ("rho2",),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name == "recipes":
            return import_module("sigaudit.recipes")
        for module, names in _HOMES.items():
            if name in names:
                globals()[name] = getattr(import_module(f"sigaudit.{module}"), name)
                return globals()[name]
        raise AttributeError(f"module 'sigaudit' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
