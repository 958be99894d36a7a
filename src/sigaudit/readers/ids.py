"""Join samples to patients by id, never by position."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from sigaudit.cohort.provenance import Note
from sigaudit.messages import InputError, counted, examples

_BARCODE = re.compile(r"(tcga-\w\w-\w{4})-(\d\d)([a-z]?)(-.*)?")
_FIRST_NORMAL_TYPE = 10


def id_key(text: str) -> str:
    """An id without what R changes or people vary: case, punctuation, an X before digits."""
    return re.sub(r"^x(?=\d)", "", re.sub(r"[\W_]", "-", text.strip().casefold()))


class IdIndex:
    """Finds the clinical id that a sample's id refers to."""

    def __init__(self, ids: Sequence[str]) -> None:
        self._exact = set(ids) - {""}
        keys = {text: id_key(text) for text in self._exact}
        uses = Counter(keys.values())
        self._loose = {key: text for text, key in keys.items() if uses[key] == 1}

    def find(self, sample: str, key: str) -> str | None:
        if sample in self._exact:
            return sample
        if key in self._loose or not (barcode := _BARCODE.fullmatch(key)):
            return self._loose.get(key)
        patient, kind, vial, _ = barcode.groups()
        shorter = (f"{patient}-{kind}{vial}", f"{patient}-{kind}", patient)
        return next((self._loose[prefix] for prefix in shorter if prefix in self._loose), None)


def join(samples: Sequence[str], ids: Sequence[str], log: list[Note]) -> dict[str, int]:
    """For each clinical id that is kept, in its file's order, the position of its one sample."""
    index = IdIndex(ids)
    found = {place: index.find(text, id_key(text)) for place, text in enumerate(samples)}
    matched = {place: text for place, text in found.items() if text is not None}
    unmatched = [samples[place] for place in found if place not in matched and samples[place]]
    unmeasured = sorted(set(ids) - set(matched.values()) - {""})
    for left, noun, lack in ((unmatched, "sample", "clinical"), (unmeasured, "row", "expression")):
        if left:
            source = "expression" if noun == "sample" else "clinical"
            text = f"Left out {counted(len(left), f'{source} {noun}')} with no {lack} data"
            log.append(Note("patients", f"{text}: {examples(left, 3)}."))
    respelt = [place for place, text in matched.items() if samples[place] != text]
    if respelt:
        pair = f"{samples[respelt[0]]!r} and {matched[respelt[0]]!r}"
        log.append(
            Note("patients", f"Joined {counted(len(respelt), 'id')} spelt apart, as {pair}.")
        )

    sample_of: dict[str, int] = {}
    for place in _one_tumour_each(samples, list(matched), log):
        if sample_of.setdefault(matched[place], place) != place:
            raise InputError(
                f"The expression file has more than one sample for {matched[place]!r}. Keep one "
                "sample a patient, or that patient could be on both sides of a fold."
            )
    return {text: sample_of[text] for text in ids if text in sample_of}


def _one_tumour_each(samples: Sequence[str], places: list[int], log: list[Note]) -> list[int]:
    """Of each TCGA patient's samples, the tumour with the lowest type and vial."""
    kept, normals = [], 0
    tumours: dict[str, list[tuple[str, int]]] = defaultdict(list)
    for place in places:
        key = id_key(samples[place])
        barcode = _BARCODE.fullmatch(key)
        if barcode is None:
            kept.append(place)
        elif int(barcode[2]) >= _FIRST_NORMAL_TYPE:
            normals += 1
        else:
            tumours[barcode[1]].append((key, place))
    if normals:
        log.append(Note("patients", f"Left out {counted(normals, 'normal or control sample')}."))
    if extra := sum(len(own) - 1 for own in tumours.values()):
        text = f"Left out {counted(extra, 'further tumour sample')}, keeping each patient's"
        log.append(Note("patients", f"{text} lowest TCGA sample type and vial."))
    if normals == len(places):
        raise InputError("By their TCGA barcodes, all the samples are normal tissue.")
    return kept + [min(own)[1] for own in tumours.values()]
