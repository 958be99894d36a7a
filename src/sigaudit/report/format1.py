"""Results of format 1, given the fields that the reports now read. No stored number changes."""

from sigaudit.report.names import Numbers

_TRANSFORMS = {
    "log2": ["Expression was transformed to log2(x + 1)."],
    "log2-cpm": ["Counts were transformed to log2(counts per million + 1)."],
}
_LATER_AUDIT_FIELDS = (
    "fragility",
    "risk_groups",
    "global_test",
    "accuracy",
    "groups",
    "given_signature",
)
_MOST_PRINTED_GENES = 200


def as_current_format(results: Numbers) -> Numbers:
    if results["format"] != 1:
        return results
    if results.get("cohort"):
        results = {**results, "cohort": _cohort(results["cohort"])}
    additions = {"audit": _audit, "validate": _validation, "predict": _prediction}
    return additions[results["kind"]](results) if results["kind"] in additions else results


def _cohort(cohort: Numbers) -> Numbers:
    return {
        **cohort,
        "methods": _TRANSFORMS.get(cohort.get("preparation", {}).get("transform"), []),
    }


def _audit(results: Numbers) -> Numbers:
    results = {**dict.fromkeys(_LATER_AUDIT_FIELDS), **results}
    formulas = {
        role: _formula(model, results)
        for role, model in results["signature"].items()
        if model and "covariates" in model
    }
    times = [results["accuracy"]["at"]] if results["accuracy"] else []
    return {**results, "formulas": {"times": times, **formulas}}


def _formula(model: Numbers, results: Numbers) -> Numbers:
    is_short = len(model["genes"]) <= _MOST_PRINTED_GENES
    genes = [{**gene, "term": gene["gene"]} for gene in model["genes"]] if is_short else []
    return {
        "genes": len(model["genes"]),
        "terms": model["covariates"] + genes,
        "lists_genes": is_short,
        "codings": results["clinical_model"]["terms"] if model["covariates"] else [],
        "transform": results["cohort"]["preparation"]["transform"],
        "cutpoint": model["cutpoint"],
        "unbounded": model["unbounded"],
        "shrinkage": None,
        "baseline_survival": [model["baseline_survival"]],
        "within_groups": False,
        "groups": [],
    }


def _validation(results: Numbers) -> Numbers:
    """It had one sentence, and no verdicts."""
    cohorts = []
    for one in results["cohorts"]:
        role = next(role for role, c in one["concordance"].items() if c)
        cohorts.append(
            {
                **one,
                "cohort": _cohort(one["cohort"]),
                "risk_groups": {**one["risk_groups"], "model": role},
                "random": one["random"] and {**one["random"], "same_weights": False},
                "filled": {"genes": one["missing"], "values": 0},
                "new_group": False,
            }
        )
    nothing = dict.fromkeys(("formulas", "read_as"))
    verdicts = {"verdicts": {"ranking": None}, "findings": {"ranking": results["summary"]}}
    return {**results, **nothing, **verdicts, "cohorts": cohorts}


def _prediction(results: Numbers) -> Numbers:
    """It did not say which model its plain columns were of. Beside others, they are the genes'."""
    others = [role for role in ("clinical", "combined") if f"{role}_risk" in results["patients"]]
    prefixes = (
        {"genes": "", **{role: f"{role}_" for role in others}} if others else {"signature": ""}
    )
    leading = "combined" if "combined" in prefixes else next(iter(prefixes))
    return {**results, "formulas": None, "prefixes": prefixes, "leading_model": leading}
