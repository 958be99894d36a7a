"""The sentences that an audit stores beside its numbers."""

from sigaudit.messages import counted
from sigaudit.report.audit.fragility_sentence import fragility_sentence
from sigaudit.report.audit.verdict_sentences import Quoted, added_value_sentence, signal_sentence
from sigaudit.report.wording import bracketed, no_verdict, span
from sigaudit.results.audit import AuditRecord
from sigaudit.results.base import nan_if_none
from sigaudit.results.estimates import Estimate
from sigaudit.results.grounds import AuditGrounds
from sigaudit.results.performance import GivenSignature, HeldOutSet, HonestConcordance

# Apparent Cs further apart than this suggest that the user's signature was built another way.
_SIMILAR_C = 0.05


def worded_audit(record: AuditRecord, grounds: AuditGrounds) -> AuditRecord:
    """The same record, with the summary of each answer."""
    c, settings, events = record.concordance.genes, record.settings, record.cohort.training.events
    summaries = {}
    if record.optimism:
        failures = grounds.cross_validation
        summaries["optimism"] = no_verdict(failures) if failures else _optimism(c)
    if (signal := record.signal) and grounds.signal:
        quoted = Quoted(_honest(c), signal.p, settings.useful_c, events, signal.events_to_settle)
        summaries["signal"] = signal_sentence(grounds.signal, quoted)
    if (added := record.added_value) and grounds.added_value:
        gain = Estimate(value=added.gain, low=added.low, high=added.high)
        quoted = Quoted(gain, added.p, settings.useful_gain, events, added.events_to_settle)
        summaries["added_value"] = added_value_sentence(grounds.added_value, quoted)
    if record.fragility and grounds.fragility:
        summaries["fragility"] = fragility_sentence(record.fragility, grounds.fragility)
    if record.test_set:
        summaries["test_set"] = _test_set(record.test_set)
    if record.given_signature:
        summaries["given_signature"] = _given_signature(record.given_signature, c)
    answers = {
        name: getattr(record, name).model_copy(update={"summary": summary})
        for name, summary in summaries.items()
    }
    return record.model_copy(update=answers)


def _honest(c: HonestConcordance) -> Estimate:
    return Estimate(value=c.honest, low=c.low, high=c.high)


def _optimism(c: HonestConcordance) -> str:
    apparent = nan_if_none(c.apparent)
    lead = f"The genes score C = {apparent:.2f} on the patients who built the signature"
    if c.empty_rebuilds == c.rebuilds:
        return f"{lead}. No rebuild kept any gene, so the honest C is 0.50 and has no interval."
    expected = f"{lead}. In new patients like them, expect {bracketed(_honest(c))}"
    # The difference of the printed figures, so that the sentence adds up.
    gap = round(apparent, 2) - round(nan_if_none(c.honest), 2)
    return f"{expected}. The other {gap:.2f} is optimism." if gap > 0.005 else f"{expected}."


def _test_set(test_set: HeldOutSet) -> str:
    assert test_set.concordance.genes is not None
    return (
        f"On your {counted(test_set.patients, 'test patient')} "
        f"({counted(test_set.events, 'event')}), the frozen gene signature scores "
        f"C = {bracketed(test_set.concordance.genes)}."
    )


def _given_signature(given: GivenSignature, of_recipe: HonestConcordance) -> str:
    given_c, recipe_c = nan_if_none(given.apparent.value), nan_if_none(of_recipe.apparent)
    text = (
        f"Your signature scores C = {given_c:.2f} on these patients. If it was built on them much "
        f"as this recipe builds one, expect {nan_if_none(of_recipe.honest):.2f} in new patients"
    )
    text += "." if of_recipe.low is None else f" ({span(_honest(of_recipe))})."
    if abs(given_c - recipe_c) > _SIMILAR_C:
        text += (
            f" The recipe's own apparent C is {recipe_c:.2f}, so it may not be close to what you "
            "did."
        )
    return text
