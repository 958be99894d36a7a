"""Results of format 1, given the fields that have been added since. No stored number changes.

The content has not been validated yet. So whatever is damaged is passed on as it is, for the
validation to name.
"""

from typing import Any, TypeAlias

from sigaudit.results.by_model import ROLES

Json: TypeAlias = dict[str, Any]

_METHODS = {
    "log2": ["Expression was transformed to log2(x + 1)."],
    "log2-cpm": ["Counts were transformed to log2(counts per million + 1)."],
}
_AUDIT_FIELDS_SINCE_0_1 = (
    "fragility",
    "risk_groups",
    "global_test",
    "accuracy",
    "groups",
    "given_signature",
)
_MOST_PRINTED_GENES = 200


def migrated(stored: Json) -> Json:
    """A copy with every field of the current format. It still states format 1."""
    content = dict(stored)
    if _part(content, "cohort"):
        content["cohort"] = _cohort(content["cohort"])
    if trials := _part(content, "settings", "trials"):
        content["settings"] = {**content["settings"], "trials": _with_nulls(trials, "splits")}
    by_kind = {"audit": _audit, "validate": _validation, "predict": _prediction}
    return by_kind[content["kind"]](content) if content["kind"] in by_kind else content


def _part(content: Any, *path: str) -> Json:
    """The object at this path, or an empty one."""
    for name in path:
        content = content.get(name) if isinstance(content, dict) else None
    return content if isinstance(content, dict) else {}


def _with_nulls(part: Any, *names: str) -> Any:
    return {**dict.fromkeys(names), **part} if isinstance(part, dict) else part


def _cohort(cohort: Json) -> Json:
    if "log" not in cohort:  # It has only counts.
        return cohort
    preparation = _part(cohort, "preparation")
    cohort = {"flow": [], **cohort, "methods": _METHODS.get(str(preparation.get("transform")), [])}
    if preparation:
        cohort["preparation"] = _with_nulls(preparation, "group_column", "looked", "unevenness")
        cohort["missing_values"] = None
    return cohort


def _audit(audit: Json) -> Json:
    audit = _with_nulls(audit, *_AUDIT_FIELDS_SINCE_0_1)
    if settings := _part(audit, "settings"):
        audit["settings"] = {"at": None, "signature": None, "grid": {}, **settings}
    if signatures := _part(audit, "signature"):
        audit["signature"] = {
            role: _with_nulls(model, "covariates", "shrinkage", "baseline_survival")
            for role, model in signatures.items()
        }
    accuracy = _part(audit, "accuracy")
    formulas = {role: _formula(_part(audit, "signature", role), audit) for role in ROLES}
    return {**audit, "formulas": {"times": [accuracy.get("at")] if accuracy else [], **formulas}}


def _formula(model: Json, audit: Json) -> Json | None:
    """From the signature's own entry. Version 0.1 did not store enough for one."""
    covariates, genes = model.get("covariates"), model.get("genes")
    if not isinstance(covariates, list) or not isinstance(genes, list):
        return None
    lists_genes = len(genes) <= _MOST_PRINTED_GENES
    gene_terms = [
        {"term": gene.get("gene"), "weight": gene.get("weight"), "centre": gene.get("centre")}
        for gene in map(_part, genes if lists_genes else [])
    ]
    return {
        "genes": len(genes),
        "terms": covariates + gene_terms,
        "lists_genes": lists_genes,
        "codings": _part(audit, "clinical_model").get("terms") if covariates else [],
        "transform": _part(audit, "cohort", "preparation").get("transform"),
        "cutpoint": model.get("cutpoint"),
        "unbounded": model.get("unbounded"),
        "shrinkage": None,
        "baseline_survival": [model["baseline_survival"]],
        "within_groups": False,
        "groups": [],
    }


def _validation(validation: Json) -> Json:
    """It had one sentence, on the ranking, and no verdicts."""
    validation = {"cautions": [], **_with_nulls(validation, "gain", "formulas", "read_as")}
    if isinstance(validation.get("cohorts"), list):
        validation["cohorts"] = [_validated_cohort(_part(one)) for one in validation["cohorts"]]
    no_verdicts = dict.fromkeys(("ranking", "chances", "added_value"))
    findings = {**no_verdicts, "ranking": str(validation.get("summary"))}
    return {**validation, "verdicts": no_verdicts, "findings": findings}


def _validated_cohort(cohort: Json) -> Json:
    roles = [role for role in ROLES if _part(cohort, "concordance", role)] or ["genes"]
    cohort = _with_gene_check(cohort)
    cohort["leading_model"] = "combined" if "combined" in roles else roles[0]
    if patients := _part(cohort, "cohort"):
        cohort["cohort"] = _cohort(patients)
    if groups := _part(cohort, "risk_groups"):
        cohort["risk_groups"] = {**groups, "model": roles[0]}
    if random := _part(cohort, "random"):
        cohort["random"] = {**random, "same_weights": False}
    if gain := _part(cohort, "gain", "concordance"):
        cohort["gain"] = {**cohort["gain"], "concordance": _with_nulls(gain, "se")}
    if calibrations := _part(cohort, "calibration"):
        # Nothing was recalibrated, so the slope is that of the weights as fitted.
        cohort["calibration"] = {
            role: {"slope_as_fitted": model.get("slope"), "mean_error": None, **model}
            if isinstance(model, dict)
            else model
            for role, model in calibrations.items()
        }
    return cohort


def _prediction(prediction: Json) -> Json:
    """It did not say which model its plain columns were of. Beside others, they are the genes'."""
    columns = _part(prediction, "patients")
    others = [role for role in ("clinical", "combined") if f"{role}_risk" in columns]
    prefixes = {"genes" if others else "signature": "", **{role: f"{role}_" for role in others}}
    leading = "combined" if "combined" in prefixes else next(iter(prefixes))
    added = {"formulas": None, "prefixes": prefixes, "leading_model": leading}
    return {**_with_gene_check(prediction), **added}


def _with_gene_check(part: Json) -> Json:
    filled = {"genes": part.get("missing", []), "values": None}
    return {**part, "new_group": False, "filled": filled}
