"""The right side of a formula, as a sum of genes times numbers. Anything else is refused."""

import re
from dataclasses import dataclass, replace

from sigaudit.messages import InputError
from sigaudit.readers.gene_sets.cells import decimal_style, is_constant_term, read_number

_NUMBER = r"(?:\d+[.,]\d+|\.\d+|\d+)(?:[eE][+-]?\d+)?"
# A hyphen belongs to a name, as in NKX2-1, unless a weight or a decimal constant follows it.
_MINUS_SIGN = rf"-(?:{_NUMBER}\s*\*(?![\s(\[+-]*{_NUMBER}(?!\w))|\d*[.,]\d+(?![^\W\d]|\d))"
_TOKEN = re.compile(
    rf"(?P<number>{_NUMBER}(?!\w))|(?P<name>`[^`]+`|\w(?:\w|\.(?=\w)|(?!{_MINUS_SIGN})-(?=\w))*)|\S"
)
_CLOSING = {"(": ")", "[": "]", "{": "}"}
_EXPRESSION = ("expression", "expr", "exp")
_FILLERS = frozenset(
    {*_EXPRESSION, "level", "levels", "value", "values", "of", "the", "gene", "mrna", "relative"}
)
# ExpTP53, expr_TP53 and TP53exp. The change of case tells these from genes such as EXPH5.
_AFFIX = re.compile(
    r"^[Ee]xp(?:ression|r)?(?:[_.]|(?=[A-Z]))|^EXPR?_|(?:[_.]|(?<=[A-Z\d]))[Ee]xp(?:ression|r)?$"
)
_LOGARITHM = re.compile(r"(log|ln|lg)\d*", re.I)
_DEEPEST_BRACKETS = 20


@dataclass(frozen=True)
class _Term:
    """A constant has no gene. `has_number` is false until a gene has met its weight."""

    gene: str | None
    weight: float
    has_number: bool


def read_sum(text: str, source: str) -> tuple[list[tuple[str, float]], list[str]]:
    """Each gene with its weight, and remarks on what was set aside."""
    parser = _Parser(text, source)
    terms = parser.whole()
    for term in terms:
        # Most likely half of a name, as in "HLA - A", and so not a gene of weight 1.
        if term.gene and not term.has_number:
            raise parser.refusal(f"{term.gene!r} has no weight")
    remarks = []
    if parser.is_exponentiated:
        remarks.append("The exp() around it changes no patient's rank, and is left out.")
    if any(term.gene is None for term in terms):
        remarks.append("Its constant term changes no patient's rank, and is left out.")
    return [(term.gene, term.weight) for term in terms if term.gene], remarks


class _Parser:
    def __init__(self, text: str, source: str) -> None:
        self._source = source
        self._tokens = list(_TOKEN.finditer(text))
        self._place = 0
        self._depth = 0
        self._style = decimal_style((token["number"] or "" for token in self._tokens), "", source)
        self.is_exponentiated = False

    def whole(self) -> list[_Term]:
        if self._is_wrapped_in_exp():
            self.is_exponentiated = True
            self._place += 1
        terms = self._sum()
        if self._next():
            raise self._unexpected()
        return terms

    def refusal(self, reason: str) -> InputError:
        return InputError(
            f"Cannot read the formula in {self._source}: {reason}. Write one sum of weights times "
            "genes, such as 0.2 * TP53 - 0.4 * MYC, or columns headed 'gene' and 'coefficient'."
        )

    def _unexpected(self) -> InputError:
        if not self._next():
            return self.refusal("it ends too soon")
        rest = " ".join(token[0] for token in self._tokens[self._place :][:5])
        return self.refusal(f"it makes no sense from {rest!r} on")

    def _next(self, kind: str | int = 0) -> str:
        """The coming token, if there is one and it is of this kind."""
        return (self._tokens[self._place][kind] or "") if self._place < len(self._tokens) else ""

    def _take(self) -> str:
        token = self._next()
        self._place += 1
        return token

    def _is_wrapped_in_exp(self) -> bool:
        texts = [token[0] for token in self._tokens]
        if len(texts) < 2 or texts[0].casefold() != "exp" or texts[1] not in _CLOSING:
            return False
        depth = 0
        for place, text in enumerate(texts[1:], 1):
            depth += (text in _CLOSING) - (text in _CLOSING.values())
            if depth == 0:
                return place == len(texts) - 1
        return False

    def _sum(self) -> list[_Term]:
        terms = self._product()
        while self._next() in ("+", "-"):
            terms += self._product()
        return terms

    def _product(self) -> list[_Term]:
        left = self._signed()
        if self._next() != "*":
            return left
        self._take()
        right = self._signed()
        if any(term.gene for term in left):
            left, right = right, left
        if any(term.gene for term in left):
            raise self.refusal("it multiplies genes by each other")
        if not any(term.gene for term in right) or len(left) > 1:
            raise self.refusal("it has a product that is not one number times a gene")
        factor = left[0].weight
        return [replace(term, weight=factor * term.weight, has_number=True) for term in right]

    def _signed(self) -> list[_Term]:
        sign = 1
        while self._next() in ("+", "-"):
            if self._take() == "-":
                sign = -sign
        return [replace(term, weight=sign * term.weight) for term in self._factor()]

    def _factor(self) -> list[_Term]:
        if self._next() in _CLOSING:
            return self._bracketed()
        if self._next("name"):
            return [self._gene()]
        number = read_number(self._next("number"), self._style)
        if number is None:
            raise self._unexpected()
        self._take()
        return [_Term(None, number.value, has_number=True)]

    def _bracketed(self) -> list[_Term]:
        closing = _CLOSING[self._take()]
        self._depth += 1
        if self._depth > _DEEPEST_BRACKETS:
            raise self.refusal("it has too many brackets")
        terms = self._sum()
        if not self._next():
            raise self.refusal("a bracket is not closed")
        if self._next() != closing:
            raise self._unexpected()
        self._take()
        self._depth -= 1
        return terms

    def _gene(self) -> _Term:
        """As in 'TP53', 'expression level of TP53', 'TP53 expression' or 'Exp(TP53)'."""
        words = []
        while self._next("name"):
            words.append(self._take())
        if logarithm := next(filter(_LOGARITHM.fullmatch, words), None):
            raise self.refusal(
                f"it takes {logarithm}() of the genes. Leave that out, and give expression that "
                "is on that scale"
            )
        names = [word for word in words if word.casefold() not in _FILLERS]
        if not names and self._next() in _CLOSING:
            inside = self._bracketed()
            if len(inside) > 1 or inside[0].has_number or inside[0].weight < 0:
                raise self.refusal(f"{words[-1]}() holds more than a gene's name")
            return inside[0]
        if len(names) != 1:
            raise self.refusal(f"{' '.join(words)!r} is not the name of one gene")
        if is_constant_term(names[0]):
            return _Term(None, 0.0, has_number=False)
        name = names[0].strip("`") if "`" in names[0] else _AFFIX.sub("", names[0])
        if not name:
            raise self.refusal(f"{names[0]!r} is not the name of a gene")
        return _Term(name, 1.0, has_number=False)
