"""Join samples to patients by id, never by position."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from sigaudit.cohort.provenance import Note, left_out
from sigaudit.messages import InputError, counted, examples

_BARCODE = re.compile(r"(tcga-\w\w-\w{4})-(\d\d)([a-z]?)(-.*)?")
_FIRST_NORMAL_TYPE = 10
_PUNCTUATION = re.compile(r"[\W_]")


def id_key(text: str) -> str:
    """An id without what R changes or people vary: case, punctuation, an X before digits."""
    key = _PUNCTUATION.sub("-", text.strip().casefold())
    return key[1:] if key[:1] == "x" and key[1:2].isdecimal() else key


class Samples:
    """Ids that may be of samples, or be 20,000 gene names, ready to try against many columns."""

    def __init__(self, ids: Sequence[str]) -> None:
        self.by_key: dict[str, list[str]] = defaultdict(list)
        for text in set(ids):
            self.by_key[id_key(text)].append(text)
        self.barcodes = {key for key in self.by_key if key.startswith("tcga-")}


class IdIndex:
    """Finds the clinical id that a sample's id refers to."""

    def __init__(self, ids: Sequence[str]) -> None:
        self._exact = set(ids) - {""}
        keys = {text: id_key(text) for text in self._exact}
        self._keys = uses = Counter(keys.values())
        self._loose = {key: text for text, key in keys.items() if uses[key] == 1}

    def shared(self, samples: Samples) -> set[str | None]:
        keys = (self._keys.keys() & samples.by_key.keys()) | samples.barcodes
        return {self.find(text, key) for key in keys for text in samples.by_key[key]} - {None}

    def find(self, sample: str, key: str) -> str | None:
        if sample in self._exact:
            return sample
        if key in self._loose or not (barcode := _BARCODE.fullmatch(key)):
            return self._loose.get(key)
        patient, kind, vial, _ = barcode.groups()
        shorter = (f"{patient}-{kind}{vial}", f"{patient}-{kind}", patient)
        return next((self._loose[prefix] for prefix in shorter if prefix in self._loose), None)


def match(samples: Sequence[str], ids: Sequence[str], log: list[Note]) -> dict[int, str]:
    """The clinical id of each sample that has one, by the sample's position."""
    index = IdIndex(ids)
    found = {place: index.find(text, id_key(text)) for place, text in enumerate(samples)}
    matched = {place: text for place, text in found.items() if text is not None}
    if unmatched := [samples[place] for place in found if place not in matched and samples[place]]:
        why = f"with no clinical data: {examples(unmatched, 3)}"
        log.append(left_out(len(unmatched), "expression sample", why))
    if unmeasured := sorted(set(ids) - set(matched.values()) - {""}):
        why = f"with no expression data: {examples(unmeasured, 3)}"
        log.append(replace(left_out(len(unmeasured), "clinical row", why), change=0))
    if respelt := [place for place, text in matched.items() if samples[place] != text]:
        pair = f"{samples[respelt[0]]!r} and {matched[respelt[0]]!r}"
        log.append(
            Note("patients", f"Joined {counted(len(respelt), 'id')} spelt apart, as {pair}.")
        )
    return matched


def one_each(samples: Sequence[str], matched: dict[int, str], log: list[Note]) -> dict[str, int]:
    """For each clinical id that is kept, the position of its one sample."""
    sample_of: dict[str, int] = {}
    for place in _one_tumour_each(samples, list(matched), log):
        if sample_of.setdefault(matched[place], place) != place:
            raise InputError(
                f"The expression file has more than one sample for {matched[place]!r}. Keep one "
                "sample a patient, or that patient could be on both sides of a fold."
            )
    return sample_of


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
        log.append(left_out(normals, "normal or control sample"))
    if extra := sum(len(own) - 1 for own in tumours.values()):
        why = "and kept each patient's lowest TCGA sample type and vial"
        log.append(left_out(extra, "further tumour sample", why))
    if normals == len(places):
        raise InputError("By their TCGA barcodes, all the samples are normal tissue.")
    return kept + [min(own)[1] for own in tumours.values()]
