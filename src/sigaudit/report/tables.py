"""The results as CSV files."""

import csv
import io

from sigaudit.report.names import Numbers, present

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


def csv_files(results: Numbers) -> dict[str, str]:
    tables = _audit_tables(results) if results["kind"] == "audit" else _comparison_tables(results)
    return {f"{name}.csv": _to_csv(rows) for name, rows in tables.items() if rows}


def _comparison_tables(results: Numbers) -> dict[str, list[Numbers]]:
    recipes = [
        {"recipe": recipe["label"], "model": role, **c}
        for recipe in results["recipes"]
        for role, _, c in present(recipe["concordance"])
    ]
    differences = [
        {"model": role, **pair}
        for role, _, found in present(results["comparison"])
        for pair in found["differences"]
    ]
    return {"recipes": recipes, "differences": differences}


def _audit_tables(results: Numbers) -> dict[str, list[Numbers]]:
    concordance = [
        {"model": role, **c, **{f"rho2_{kind}": v for kind, v in results["rho2"][role].items()}}
        for role, _, c in present(results["concordance"])
    ]
    genes = [
        {"model": role, **gene}
        for role, _, signature in present(results["signature"])
        for gene in signature["genes"]
    ]
    permutations = [
        {"question": name, "shuffle": shuffle, "statistic": value}
        for name in ("signal", "added_value")
        if results[name]
        for shuffle, value in enumerate([results[name]["observed"], *results[name]["shuffled"]])
    ]
    return {
        "concordance": concordance,
        "signature_genes": genes,
        "clinical_effects": (results["clinical_model"] or {}).get("effects", []),
        "permutations": permutations,
    }


def _to_csv(rows: list[Numbers]) -> str:
    out = io.StringIO()
    writer = csv.DictWriter(out, list(dict.fromkeys(name for row in rows for name in row)))
    writer.writeheader()
    writer.writerows({name: _inert(value) for name, value in row.items()} for row in rows)
    return out.getvalue()


def _inert(value: object) -> object:
    """Text that a spreadsheet would run as a formula gets the apostrophe that keeps it text."""
    if isinstance(value, str) and value.lstrip(" ").startswith(_FORMULA_STARTS):
        return f"'{value}"
    return value
