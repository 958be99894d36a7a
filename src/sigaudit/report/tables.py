"""The results as CSV files."""

import csv
import io

from sigaudit.report.names import Numbers, present

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


def csv_files(results: Numbers) -> dict[str, str]:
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
    tables = {
        "concordance": concordance,
        "signature_genes": genes,
        "clinical_effects": (results["clinical_model"] or {}).get("effects"),
        "permutations": permutations,
    }
    return {f"{name}.csv": _to_csv(rows) for name, rows in tables.items() if rows}


def _to_csv(rows: list[Numbers]) -> str:
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(rows[0])
    writer.writerows([_inert(value) for value in row.values()] for row in rows)
    return out.getvalue()


def _inert(value: object) -> object:
    """Text that a spreadsheet would run as a formula gets the apostrophe that keeps it text."""
    if isinstance(value, str) and value.lstrip(" ").startswith(_FORMULA_STARTS):
        return f"'{value}"
    return value
