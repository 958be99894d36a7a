"""A class for each kind of result, whose attributes are the fields of its `results.json`."""

from dataclasses import dataclass
from pathlib import Path
from typing import get_type_hints

import pandas as pd

from sigaudit.api.result import FromRecord, Result
from sigaudit.api.study import Study
from sigaudit.messages import InputError
from sigaudit.recipes.signature_file import Signatures
from sigaudit.results import (
    answers,
    audit,
    compare,
    design,
    inspect,
    optimism,
    performance,
    predict,
    reanalysis,
    screen,
    selection,
    simulate,
    validate,
)
from sigaudit.results.base import Number, Numbers
from sigaudit.results.claims import Claim
from sigaudit.results.cohort import CohortSummary, PatientsSummary
from sigaudit.results.estimates import GlobalTests
from sigaudit.results.final_models import ClinicalModel
from sigaudit.results.formulas import Formulas
from sigaudit.results.fragility import Fragility
from sigaudit.results.loading import read_record
from sigaudit.results.population import Truth
from sigaudit.results.transfer import Filled, Shift
from sigaudit.results.validated_cohort import ValidatedCohort
from sigaudit.storage import RESULTS_FORMAT, read_json


@dataclass(frozen=True, repr=False)
class Inspection(Result):
    """What `inspect` found."""

    record: inspect.InspectRecord

    settings = FromRecord[inspect.InspectAsked]()
    columns = FromRecord[tuple[str, ...]]()
    follow_up = FromRecord[inspect.FollowUp | None]()
    likely_outcomes = FromRecord[tuple[inspect.LikelyOutcome, ...]]()
    cohort = FromRecord[inspect.InspectedCohort]()
    command = FromRecord[str | None]()


@dataclass(frozen=True, repr=False)
class AuditResult(Result):
    """What `audit` found. Every field of its `results.json` is an attribute.

    Attributes
    ----------
    record
        The whole content of `results.json`. What that says of the final models is
        `record.signature`.
    signature
        The final models, ready to score patients. None if they are not linear, or if the result
        was opened from a file.
    _study, _as_stored
        Private: what it takes to save the result.

    Examples
    --------
    >>> cohort = sa.simulate(80, genes=30, real_genes=3, effect=0.8).cohort
    >>> result = sa.audit(cohort, "top-genes:k=3", questions=["signal"], effort="quick")
    >>> result.signal.verdict
    'holds'
    >>> result.concordance.genes.honest > 0.6
    True
    """

    record: audit.AuditRecord
    signature: Signatures | None = None
    _study: Study | None = None

    settings = FromRecord[audit.AuditAsked]()
    cohort = FromRecord[CohortSummary]()
    concordance = FromRecord[performance.HonestConcordances]()
    rho2 = FromRecord[performance.Rho2s]()
    optimism = FromRecord[answers.Optimism | None]()
    signal = FromRecord[answers.Signal | None]()
    added_value = FromRecord[answers.AddedValue | None]()
    fragility = FromRecord[Fragility | None]()
    test_set = FromRecord[performance.HeldOutSet | None]()
    given_signature = FromRecord[performance.GivenSignature | None]()
    accuracy = FromRecord[performance.Accuracy | None]()
    groups = FromRecord[performance.LeftOutGroups | None]()
    risk_groups = FromRecord[performance.GroupHazardRatios | None]()
    global_test = FromRecord[GlobalTests | None]()
    winners = FromRecord[audit.Winners]()
    clinical_model = FromRecord[ClinicalModel | None]()
    formulas = FromRecord[Formulas]()

    def _other_files(self, folder: Path) -> dict[str, str]:
        if self._study is None:
            return {}
        files = {"study.toml": self._study.to_toml(folder)}
        if self.signature is not None:
            files |= self.signature.files("signature.json")
        return files


@dataclass(frozen=True, repr=False)
class Comparison(Result):
    """What `compare` found. Every field of its `results.json` is an attribute.

    Attributes
    ----------
    record
        The whole content of `results.json`.
    _as_stored
        Private: what it takes to save the result.

    Examples
    --------
    >>> cohort = sa.simulate(80, genes=30).cohort
    >>> result = sa.compare(cohort, ["top-genes:k=2", "top-genes:k=5"], effort="quick")
    >>> result.comparison.genes.winner in [recipe.label for recipe in result.recipes]
    True
    """

    record: compare.CompareRecord

    settings = FromRecord[compare.CompareAsked]()
    cohort = FromRecord[CohortSummary]()
    recipes = FromRecord[tuple[compare.ComparedRecipe, ...]]()
    comparison = FromRecord[compare.Contests]()


@dataclass(frozen=True, repr=False)
class ScreenResult(Result):
    """What `screen_report` found."""

    record: screen.ScreenRecord

    settings = FromRecord[screen.ScreenAsked]()
    cohort = FromRecord[CohortSummary]()
    global_test = FromRecord[GlobalTests | None]()
    sam = FromRecord[screen.SamSummary]()
    screen = FromRecord[screen.ScreenCounts]()

    @property
    def genes(self) -> pd.DataFrame:
        """The table of `screen`, strongest first, with SAM's scores and q-values."""
        return pd.DataFrame(dict(self.record.genes)).set_index("gene")


@dataclass(frozen=True, repr=False)
class SimulationTruth(Result):
    """What is true of a simulated cohort. This is all that a saved simulation opens as."""

    record: simulate.SimulateRecord

    settings = FromRecord[simulate.SimulateAsked]()
    population = FromRecord[Truth]()
    patients = FromRecord[simulate.TruePatients]()


@dataclass(frozen=True, repr=False)
class StudyPlan(Result):
    """What `design` found."""

    record: design.DesignRecord

    settings = FromRecord[design.DesignSettings]()
    target = FromRecord[design.Target | None]()
    division = FromRecord[design.BestDivision | None]()
    sizes = FromRecord[tuple[design.StudySize, ...]]()
    population = FromRecord[design.DesignPopulation]()
    cohort = FromRecord[CohortSummary | None]()


@dataclass(frozen=True, repr=False)
class OptimismStudy(Result):
    """What `reproduce("optimism")` found."""

    record: optimism.OptimismRecord

    settings = FromRecord[optimism.OptimismAsked]()
    shown = FromRecord[optimism.GridPoint]()
    population = FromRecord[Truth]()
    claims = FromRecord[tuple[Claim, ...]]()
    cells = FromRecord[tuple[optimism.OptimismCell, ...]]()
    sets = FromRecord[optimism.TrainingSets]()


@dataclass(frozen=True, repr=False)
class SelectionStudy(Result):
    """What `reproduce("selection")` found."""

    record: selection.SelectionRecord

    settings = FromRecord[selection.SelectionAsked]()
    population = FromRecord[selection.SelectionPopulation]()
    cells = FromRecord[tuple[selection.SelectionCell, ...]]()
    other_levels = FromRecord[tuple[selection.SelectionCell, ...]]()
    edges = FromRecord[Numbers]()
    histograms = FromRecord[tuple[selection.Histograms, ...]]()
    claims = FromRecord[tuple[Claim, ...]]()


@dataclass(frozen=True, repr=False)
class Reanalysis(Result):
    """What `reproduce("fragility")` found."""

    record: reanalysis.ReanalysisRecord

    settings = FromRecord[reanalysis.ReanalysisSettings]()
    cohort = FromRecord[CohortSummary | None]()
    skipped = FromRecord[str | None]()
    claims = FromRecord[tuple[Claim, ...]]()
    cases = FromRecord[tuple[reanalysis.Case, ...]]()


@dataclass(frozen=True, repr=False)
class Validation(Result):
    """What `validate` found. The `summary` of its `results.json` is `record.summary`."""

    record: validate.ValidateRecord

    settings = FromRecord[validate.ValidateAsked]()
    concordance = FromRecord[validate.PooledEstimates]()
    auc = FromRecord[validate.PooledEstimates]()
    calibration_slope = FromRecord[validate.PooledEstimates]()
    gain = FromRecord[validate.PooledEstimate | None]()
    verdicts = FromRecord[validate.Verdicts]()
    findings = FromRecord[validate.Findings]()
    formulas = FromRecord[Formulas | None]()
    read_as = FromRecord[str | None]()
    form = FromRecord[validate.Form]()
    cautions = FromRecord[tuple[str, ...]]()
    warning = FromRecord[str | None]()
    audit_predicted = FromRecord[validate.AuditPredictions | None]()
    cohort = FromRecord[validate.AllPatients]()
    cohorts = FromRecord[tuple[ValidatedCohort, ...]]()


@dataclass(frozen=True, repr=False)
class Prediction(Result):
    """What `predict` found."""

    record: predict.PredictRecord

    settings = FromRecord[predict.PredictAsked]()
    genes = FromRecord[int]()
    missing = FromRecord[tuple[str, ...]]()
    missing_weight = FromRecord[Number]()
    shift = FromRecord[Shift | None]()
    new_group = FromRecord[bool]()
    filled = FromRecord[Filled]()
    cohort = FromRecord[PatientsSummary]()
    cautions = FromRecord[tuple[str, ...]]()
    times = FromRecord[tuple[int | float, ...]]()
    time_unit = FromRecord[str | None]()
    leading_model = FromRecord[predict.PredictingModel]()
    prefixes = FromRecord[dict[predict.PredictingModel, str]]()
    formulas = FromRecord[Formulas | None]()

    @property
    def patients(self) -> pd.DataFrame:
        """A row for each patient, as in `predictions.csv`."""
        return pd.DataFrame(self.record.patients).set_index("patient")


RESULT_CLASSES: dict[str, type[Result]] = {
    "inspect": Inspection,
    "audit": AuditResult,
    "compare": Comparison,
    "screen": ScreenResult,
    "simulate": SimulationTruth,
    "design": StudyPlan,
    "optimism": OptimismStudy,
    "selection": SelectionStudy,
    "reanalysis": Reanalysis,
    "validate": Validation,
    "predict": Prediction,
}


def load_result(path: str | Path) -> Result:
    """Open a saved result. A damaged file raises an `InputError` that names the field.

    Parameters
    ----------
    path
        A `results.json` of any format, or the output folder that holds it.

    Returns
    -------
    Result
        Of the class of its kind, such as `AuditResult`, with its numbers and its report.

    Examples
    --------
    >>> folder = sa.simulate(30, genes=25).save("simulated")
    >>> result = sa.load_result(folder)
    >>> result.kind, result.settings.genes
    ('simulate', 25)
    """
    path = Path(path)
    file = path / "results.json" if path.is_dir() else path
    stored = read_json(file, RESULTS_FORMAT)
    result_class = RESULT_CLASSES.get(str(stored.get("kind")))
    if result_class is None:
        raise InputError(f"{str(path)!r} does not hold results that this version can open.")
    record = read_record(get_type_hints(result_class)["record"], stored, str(file))
    return result_class(record, _as_stored=stored if record.format < RESULTS_FORMAT else None)
