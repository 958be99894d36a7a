"""What a column's heading says about the cells below it."""

import math
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from sigaudit.readers.gene_sets.cells import FOOTNOTE_MARKS, plain_text
from sigaudit.readers.gene_sets.vocabulary import (
    GLMNET_COLUMN,
    PHRASES,
    PLACEHOLDER,
    RUN_TOGETHER,
    Word,
)


class Kind(Enum):
    WEIGHT = auto()
    STATISTIC = auto()
    GENE = auto()
    MODEL = auto()
    DIRECTION = auto()
    ANNOTATION = auto()
    UNKNOWN = auto()
    UNNAMED = auto()


@dataclass(frozen=True)
class Scale:
    """A weight is `factor` times the number, or times its logarithm if the number is a ratio."""

    holds: str
    is_ratio: bool = False
    factor: float = 1.0

    def weight(self, number: float) -> float:
        return self.factor * (math.log(number) if self.is_ratio else number)

    def is_like(self, other: "Scale") -> bool:
        return (self.is_ratio, self.factor) == (other.is_ratio, other.factor)


COEFFICIENTS = Scale("coefficients, which are the weights")


def _scales() -> Iterator[tuple[tuple[Word, ...], Scale]]:
    ratios = {
        Word.HAZARD_RATIO: "hazard ratios",
        Word.RISK_RATIO: "risk ratios",
        Word.ODDS_RATIO: "odds ratios",
    }
    for ratio, noun in ratios.items():
        plain = Scale(f"{noun}, whose logarithms are the weights", is_ratio=True)
        inverted = Scale(
            f"inverted {noun}, whose negated logarithms are the weights", is_ratio=True, factor=-1
        )
        yield (ratio,), plain
        yield (Word.RECIPROCAL, ratio), inverted
        yield (Word.LOG, ratio), Scale(f"natural logarithms of {noun}, which are the weights")
        for word, base in ((Word.LOG2, 2), (Word.LOG10, 10)):
            holds = f"base-{base} logarithms of {noun}, which times ln({base}) are the weights"
            yield (word, ratio), Scale(holds, factor=math.log(base))
        if ratio is Word.HAZARD_RATIO:
            yield (Word.EXP, Word.COEFFICIENT), plain
            yield (Word.EXP, Word.MINUS, Word.COEFFICIENT), inverted
    yield (Word.COEFFICIENT,), COEFFICIENTS


_SCALES = dict(_scales())
_QUANTITIES = {terms[-1] for terms in _SCALES}
_OPERATORS = {word for terms in _SCALES for word in terms[:-1]}
_GENE_WORDS = (Word.SYMBOL, Word.GENE, Word.IDENTIFIER)  # from the best names to the worst
_HARMLESS = {Word.QUALIFIER, Word.MODEL, Word.GENE, Word.INTERVAL, Word.ESTIMATE}
_MEANINGS = {
    "".join(phrase.split()): word
    for word, phrases in PHRASES.items()
    for phrase in phrases.split(",")
}
_MOST_WORDS_IN_A_PHRASE = 4
_NO_MARKS = str.maketrans("", "", FOOTNOTE_MARKS)
# As in "Coefficient (SE)", whose cells give the estimate first.
_ATTACHED_ERROR = re.compile(r"(?<=\S)\s*(\((s\.?e\.?|standard error)\)|± ?s\.?e\.?)$", re.I)


@dataclass(frozen=True)
class Heading:
    """`scale` is given for weights. If `is_doubtful`, an unknown word could alter its meaning."""

    text: str
    kind: Kind
    words: tuple[Word, ...] = ()
    scale: Scale | None = None
    is_doubtful: bool = False

    @property
    def gene_rank(self) -> int:
        """Lowest for the heading most likely to stand over gene symbols."""
        ranks = (rank for rank, word in enumerate(_GENE_WORDS) if word in self.words)
        return next(ranks, len(_GENE_WORDS))

    @property
    def is_terse(self) -> bool:
        """A heading such as 'B' or '1', which could also be the name of one model among several."""
        return self.kind is Kind.WEIGHT and len(self.text) == 1 and self.text.isascii()

    @property
    def may_be_exponentiated(self) -> bool:
        """R's broom heads coefficients and hazard ratios alike with 'estimate'."""
        return self.scale is COEFFICIENTS and _QUANTITIES.isdisjoint(self.words)

    @property
    def is_fragment(self) -> bool:
        """Such as 'log', which is what splitting 'log HR' at its space leaves."""
        return bool(self.words) and set(self.words) <= _OPERATORS | {Word.QUALIFIER}


def read_heading(text: str) -> Heading:
    if re.fullmatch(PLACEHOLDER, text):
        return Heading(text, Kind.UNNAMED)
    if re.fullmatch(GLMNET_COLUMN, text):
        return Heading(text, Kind.WEIGHT, (Word.COEFFICIENT,), COEFFICIENTS)
    words = _meanings(_split(text))
    present = set(words)
    if Word.STATISTIC in present or words[:1] == (Word.INTERVAL,):
        return Heading(text, Kind.STATISTIC, words)
    if present & {*_QUANTITIES, Word.ESTIMATE}:
        scale = _scale(words)
        is_doubtful = bool(present - _QUANTITIES - _OPERATORS - _HARMLESS)
        # The odds of surviving run the other way from a hazard.
        is_doubtful |= bool(re.search(r"(\bor\b|odds|logi[st]).*surviv", text, re.I))
        return Heading(text, Kind.WEIGHT, words, scale, is_doubtful)
    if present and present <= set(_GENE_WORDS):
        return Heading(text, Kind.GENE, words)
    for word, kind in (
        (Word.MODEL, Kind.MODEL),
        (Word.DIRECTION, Kind.DIRECTION),
        (Word.ANNOTATION, Kind.ANNOTATION),
    ):
        if word in present:
            return Heading(text, kind, words)
    return Heading(text, Kind.UNKNOWN, words)


def _split(text: str) -> list[str]:
    """The words and numbers of a heading, with the signs that alter its meaning spelt out."""
    text = unicodedata.normalize("NFKC", plain_text(text).translate(_NO_MARKS))
    text = _ATTACHED_ERROR.sub("", text)
    text = re.sub(r"(^|[(\[])\s*-|(?<= )-(?=\w)|(?<=exp)\.\.", " minus ", text)
    text = re.sub(r"\|(.+)\|", r" abs \1", text)
    text = re.sub(r"(?<![\d ]) ?%", " percent ", text)
    text = re.sub(r"\b1 ?/", " reciprocal ", text)
    text = re.sub(r"\be ?\^", " exp ", text)
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)
    found = re.findall(r"[^\W\d_]+|\d+", text.lower())
    return [part for word in found for part in RUN_TOGETHER.get(word, word).split()]


def _meanings(parts: list[str]) -> tuple[Word, ...]:
    words: list[Word] = []
    start = 0
    while start < len(parts):
        for end in range(min(start + _MOST_WORDS_IN_A_PHRASE, len(parts)), start, -1):
            word = _MEANINGS.get("".join(parts[start:end]), Word.UNKNOWN)
            if word is not Word.UNKNOWN or "".join(parts[start:end]) in _MEANINGS:
                break
        # SPSS's B is a coefficient, but the B of "Model B" is a label.
        if parts[start:end] == ["b"] and set(words) <= _OPERATORS:
            word = Word.COEFFICIENT
        words.append(word)
        start = end
    return tuple(words)


def _scale(words: tuple[Word, ...]) -> Scale | None:
    """None for a transformation that is not known, or for two quantities that differ."""
    if not set(words) & _QUANTITIES:
        words = tuple(Word.COEFFICIENT if word is Word.ESTIMATE else word for word in words)
    scales: list[Scale] = []
    pending: list[Word] = []
    for word in words:
        if word in _OPERATORS:
            pending.append(word)
        elif word in _QUANTITIES:
            if (*pending, word) not in _SCALES:
                return None
            scales.append(_SCALES[*pending, word])
            pending = []
    if pending or not all(scale.is_like(scales[0]) for scale in scales):
        return None
    return scales[0]
