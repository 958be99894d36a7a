"""Score new patients with a frozen signature."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from sigaudit.api.frozen import as_frozen
from sigaudit.api.record import header, patients_summary
from sigaudit.api.result_kinds import Prediction
from sigaudit.audits.formula import formulas_of
from sigaudit.audits.validation.carrying import leading_role
from sigaudit.audits.validation.prediction import Predicted, predict_patients
from sigaudit.audits.validation.time_units import conversion, typical_event_time
from sigaudit.cohort.cohort import Cohort
from sigaudit.cohort.groups import Groups
from sigaudit.cohort.patients import Patients
from sigaudit.cohort.provenance import Note
from sigaudit.kernels.arrays import Floats
from sigaudit.messages import InputError, mention
from sigaudit.options.keywords import takes
from sigaudit.options.validation import PredictionOptions
from sigaudit.readers.gene_sets import GeneSet
from sigaudit.recipes.signature import Signature, as_patients
from sigaudit.report.guard_cautions import worded_cautions
from sigaudit.results.by_model import Role
from sigaudit.results.predict import Column, PredictAsked, PredictingModel, PredictRecord


@takes(PredictionOptions)
def predict(
    signature: object,
    patients: Patients | Cohort | pd.DataFrame,
    *,
    groups: Sequence[str | None] | None = None,
    log: Sequence[Note] = (),
    **options: Any,
) -> Prediction:
    """Each patient's risk score, risk group and chances of being free of the event.

    Unless `standardise` is set, no patient's result depends on the others.

    Parameters
    ----------
    signature
        A signature, its file or its audit's folder.
    patients
        One or more, with the covariates if the signature has any.
    groups
        Each one's group, for a signature that was built within groups.
    log
        What was done in reading them, for the report.

    Returns
    -------
    Prediction
        `patients` is its table.

    Examples
    --------
    >>> old, new = (sa.simulate(80, genes=30, seed=seed).cohort for seed in (0, 1))
    >>> table = sa.predict(sa.recipes.TopGenes(k=2).fit(old), new, at=[2, 4]).patients
    >>> list(table.columns)
    ['risk', 'group', 'survival_2', 'survival_4', 'missing_weight']
    """
    settings = PredictionOptions.checked(options)
    time_unit = settings.time_unit
    given, people = as_frozen(signature), as_patients(patients)
    if isinstance(given, GeneSet):
        raise InputError("Prediction needs a signature.json. A gene list can only be validated.")
    own_unit = settings.signature_time_unit or given.main.preparation.time_unit
    factor = conversion(time_unit, own_unit) if time_unit else 1.0
    if factor is None:
        raise InputError(
            f"Cannot turn {time_unit!r} into the signature's unit of time. Name that "
            f"with {mention('signature_time_unit')}."
        )
    times = np.array(settings.at or _round_times(given.main, time_unit or own_unit, factor))
    if groups is not None:
        people = people.with_groups(Groups.from_labels(groups))
    predicted = predict_patients(given, people, times * factor, settings)
    models = {role: getattr(given, role) for role in predicted.by_model}
    leading = leading_role(models)
    record = PredictRecord(
        **header(),
        kind="predict",
        settings=PredictAsked(**settings.model_dump()),
        **dict(predicted.checks[0]),
        cohort=patients_summary(people, log),
        cautions=worded_cautions(predicted.cautions),
        times=tuple(times.tolist()),
        time_unit=time_unit or own_unit,
        leading_model=leading,
        prefixes=_prefixes(predicted),
        formulas=formulas_of(models, times, factor),
        patients={"patient": tuple(people.ids), **_columns(predicted, leading, times)},
    )
    return Prediction(record)


def _prefixes(predicted: Predicted) -> dict[PredictingModel, str]:
    """The columns of the genes alone, or of the only model, have none."""
    first = next(iter(predicted.by_model))
    return {role: "" if role == first else f"{role}_" for role in predicted.by_model}


def _columns(predicted: Predicted, leading: Role, times: Floats) -> dict[str, Column]:
    columns: dict[str, Column] = {}
    for role in sorted(predicted.by_model, key=lambda role: role != leading):
        predictions, prefix = predicted.by_model[role], _prefixes(predicted)[role]
        columns[f"{prefix}risk"] = tuple(predictions.risk.tolist())
        columns[f"{prefix}group"] = tuple(predictions.risk_groups())
        for time, chances in zip(times, predictions.survival.T, strict=True):
            columns[f"{prefix}survival_{time:g}"] = tuple(chances.tolist())
    return {**columns, "missing_weight": tuple(predicted.missing_weight.tolist())}


def _round_times(model: Signature, unit: str | None, factor: float) -> list[float]:
    """One, three and five years where the signature reaches them, else the median event time."""
    reach, year = model.baselines.overall.reach / factor, conversion("years", unit)
    years = [round(count * year) for count in (1, 3, 5) if year and count * year <= reach]
    typical = typical_event_time(model)
    if years or typical is None:
        return [*years]
    return [float(f"{typical / factor:.2g}")]
