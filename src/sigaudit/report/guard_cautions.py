"""The words for what the guards of a validation or a prediction found."""

from collections.abc import Iterable

from sigaudit.messages import counted, examples
from sigaudit.report.names import MODEL_NAMES
from sigaudit.results import cautions

_PLAIN: dict[cautions.PlainCaution, str] = {
    "not recalibrated": (
        "The chances are as fitted, and so overstate the differences between patients. An audit "
        "with this version of sigaudit gives a signature whose chances allow for that."
    ),
    "new group": (
        "The signature was built within groups, and these patients are a new one. Each gene is "
        "measured from their own mean, and the baseline is that of all its groups together."
    ),
    "shared patients not sought": (
        "Patients shared with the signature's cohort could not be sought. That takes the private "
        "file that was saved beside it."
    ),
    "shared patients sought by times only": (
        "Patients shared with the signature's cohort could be sought by event times only."
    ),
    "beyond the baseline": (
        "The signature saw too few patients that late to give a chance, so some are left blank."
    ),
}


def worded_cautions(raised: Iterable[cautions.Caution]) -> tuple[str, ...]:
    return tuple(map(_worded, raised))


def _worded(caution: cautions.Caution) -> str:
    match caution:
        case str():
            return _PLAIN[caution]
        case cautions.LackingCovariates(names):
            return f"Only the genes are used, since the data do not give {examples(names)}."
        case cautions.LackingGenes():
            return _lacking_genes(caution)
        case cautions.Shifted():
            return _shifted(caution)
        case cautions.OddEventTimes(finding):
            return f"{finding}. Check the units of time."
        case cautions.TimesConverted(source_unit, target_unit):
            return f"The signature's times were converted from {source_unit} to {target_unit}."
        case cautions.SharedPatientsLeftOut(log_entry):
            return f"{log_entry} Others may remain, if their data were processed anew."
        case cautions.CoincidingTimes(coinciding, event_times, by_chance):
            return (
                f"{counted(coinciding, 'event time')} of {event_times:,} are also in the "
                f"signature's cohort, where chance gives about {by_chance:.0f}. Check that the two "
                "share no patients."
            )
        case cautions.StrangeValuesLeftOut(log_entry, findings):
            return " ".join((log_entry, *findings))
        case cautions.SmallGroupsLeftOut(count):
            return f"Left out {counted(count, 'patient')} of groups with fewer than two events."
        case cautions.ScoredByGenesOnly(findings, patients):
            return f"{' '.join(findings)} So only the genes can score {examples(patients)}."
        case cautions.Unscored(finding, model):
            return f"{finding} There is no score for them with {MODEL_NAMES[model]}."
        case cautions.MuchWeightMissing(limit, count):
            return (
                f"Over {limit:.0%} of the weight is missing for {counted(count, 'patient')}, "
                "whose scores are drawn to the average."
            )
        case cautions.TrainingPatientsScored(count):
            return (
                f"The signature was built on {count:,} of these patients, so their predictions "
                "look better than they are."
            )
        case cautions.InGroup(group, within):
            return f"{group}: {_worded(within)}"


def _lacking_genes(lacking: cautions.LackingGenes) -> str:
    count, names = counted(len(lacking.genes), "gene"), examples(lacking.genes)
    share = f"{lacking.weight_share:.0%}"
    match lacking.of:
        case "signature":
            return (
                f"The data lack {count}, with {share} of the signature's weight: {names}. Each "
                "counts as its training mean."
            )
        case "combined model":
            return f"The combined model lacks {names}, with {share} of its genes' weight."
        case "published signature":
            return f"The data lack {count}, with {share} of the weight: {names}."


def _shifted(shifted: cautions.Shifted) -> str:
    text = (
        "Expression is shifted from the signature's, as by a batch or platform: "
        f"{shifted.finding}. Risk groups and survival chances can be far off. --standardise "
        "removes the shift, but also any real difference in risk between the cohorts."
    )
    if shifted.known_group is not None:
        text += (
            f" These patients were taken for the signature's own group {shifted.known_group!r}. "
            "If they only share its name, rename them."
        )
    return text
