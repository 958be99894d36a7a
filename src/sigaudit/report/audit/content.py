"""An audit in words and tables."""

from collections.abc import Iterator

from sigaudit.messages import counted
from sigaudit.report.names import COMPARED, QUESTIONS, number, present, verdict_label
from sigaudit.report.tables import Row, as_rows
from sigaudit.report.text import C_COLUMNS, c_cells, cohort_headline, failure_cautions, paragraph
from sigaudit.results.answers import Judgement
from sigaudit.results.audit import AuditRecord
from sigaudit.results.by_model import Role, of_model
from sigaudit.results.estimates import Summarised
from sigaudit.results.fragility import Fragility
from sigaudit.results.performance import HonestConcordance, Rho2

TABLES = (
    *("concordance", "signature_genes", "clinical_effects", "permutations"),
    *("fragility_splits", "fragility_settings", "fragility_genes", "fragility_candidates"),
    "learning_curve",
)
FIGURES = (
    *(
        "concordance",
        "calibration",
        "ladder",
        "rho2",
        "signal_shuffles",
        "curves_apparent",
        "curves_honest",
    ),
    *("curves_shuffled_apparent", "curves_shuffled_honest", "curves_test_set"),
    *("added_value_gain", "added_value_shuffles", "fragility_splits", "fragility_settings"),
    *("fragility_genes", "learning_curve", "learning_overlap"),
    *(
        "candidate_pairs",
        "candidate_singles",
        "candidate_pairs_swapped",
        "candidate_singles_swapped",
    ),
)
PRIVATE_FILE = "signature.private.json"
OTHER_FILES = ("signature.json", PRIVATE_FILE, "study.toml")


def headline(record: AuditRecord) -> str:
    signature = record.signature.genes
    size = f", which kept {counted(len(signature.genes), 'gene')}" if signature else ""
    winners = "".join(
        f" Winner, {COMPARED[role].lower()}: {winner}."
        for role, _, winner in present(record.winners)
    )
    recipe = record.settings.recipe_label
    return f"{cohort_headline(record.cohort)} Recipe: {recipe}{size}.{winners}"


def lines(record: AuditRecord, width: int) -> Iterator[str]:
    yield f"\n{'':10}{C_COLUMNS}rho2: apparent, honest"
    for _, label, c, rho2 in _performance(record):
        yield f"{label:10}{c_cells(c)}{number(rho2.apparent):>14}{number(rho2.honest):>8}"
    answers = _answers(record)
    for name, question in QUESTIONS.items():
        if name in answers:
            yield f"\n{question} {verdict_label(answers[name]).upper()}"
            yield paragraph(answers[name].summary, width)
        elif name in record.settings.questions:
            yield f"\n{question} Not tested: there are no covariates."


def page_values(record: AuditRecord) -> dict[str, object]:
    return {"answers": _answers(record)}


def _answers(record: AuditRecord) -> dict[str, Summarised | Judgement | Fragility]:
    """Those that the audit has, in the order of the report."""
    return {name: answer for name in QUESTIONS if (answer := getattr(record, name))}


def _performance(record: AuditRecord) -> Iterator[tuple[Role, str, HonestConcordance, Rho2]]:
    for role, label, c in present(record.concordance):
        yield role, label, c, of_model(record.rho2, role) or Rho2(apparent=None, honest=None)


def cautions(record: AuditRecord) -> list[str]:
    texts = []
    is_own_code = record.settings.recipe["name"] in ("function", "command")
    if record.groups and is_own_code and record.format > 1:
        texts.append(
            "Your code was given each gene less its mean in the patient's group. Steps that need "
            "the level of expression, such as a filter or a ratio, belong before the audit."
        )
    texts += failure_cautions(record)
    signatures = [signature for _, _, signature in present(record.signature)]
    if any(signature.unbounded for signature in signatures):
        texts.append(
            "Some coefficients are unbounded: there are too few events to limit them. They have "
            "no hazard ratio, and are kept out of rho2."
        )
    if any(signature.details.get("at_step_limit") for signature in signatures):
        texts.append(
            "The recipe reached most_steps before its own stopping point. Consider raising it."
        )
    flat = signatures[0].details.get("genes_flat") if signatures else None
    if isinstance(flat, int) and flat:
        texts.append(f"Skipped {counted(flat, 'gene')} that varied in no more than one patient.")
    return texts


def tables(record: AuditRecord) -> dict[str, list[Row]]:
    tests = {"signal": record.signal, "added_value": record.added_value}
    return {
        "concordance": [
            {
                "model": role,
                **c.to_dict(),
                "rho2_apparent": rho2.apparent,
                "rho2_honest": rho2.honest,
            }
            for role, _, c, rho2 in _performance(record)
        ],
        "signature_genes": [
            {"model": role, **gene.to_dict()}
            for role, _, signature in present(record.signature)
            for gene in signature.genes
        ],
        "clinical_effects": as_rows(record.clinical_model.effects if record.clinical_model else ()),
        "permutations": [
            {"question": name, "shuffle": shuffle, "statistic": value}
            for name, test in tests.items()
            if test
            for shuffle, value in enumerate([test.observed, *test.shuffled])
        ],
        **(_fragility_tables(record.fragility) if record.fragility else {}),
    }


def _fragility_tables(fragility: Fragility) -> dict[str, list[Row]]:
    splits = fragility.splits
    scores = {"original": splits.original, "swapped": splits.swapped} if splits.own else {}
    scores |= {f"fresh {place}": score for place, score in enumerate(splits.fresh, 1)}
    return {
        "fragility_splits": [{"split": name, **score.to_dict()} for name, score in scores.items()],
        "fragility_settings": [row.model_dump(exclude={"choices"}) for row in fragility.settings],
        "fragility_genes": as_rows(fragility.stability.genes if fragility.stability else ()),
        "fragility_candidates": [
            {"swapped": search.swapped, "kind": kind, "training_p": training_p, "test_p": test_p}
            for search in fragility.candidates
            for kind, tried in search.by_kind().items()
            for training_p, test_p in zip(tried.training_p or (), tried.test_p or (), strict=True)
        ],
        "learning_curve": as_rows(fragility.learning_curve),
    }
