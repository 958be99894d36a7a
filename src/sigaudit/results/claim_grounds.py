"""A paper's claims once they are tested. This is not stored: the report words each as a `Claim`."""

from dataclasses import dataclass

from sigaudit.results.claims import ClaimVerdict


@dataclass(frozen=True)
class CaseEvidence:
    agrees: bool | None  # None if the case cannot test the claim
    values: tuple[float, ...] = ()  # what the test looked at, with NaN for what is not known


@dataclass(frozen=True)
class CheckedClaim:
    name: str  # by which the report finds its words
    cases: dict[str, CaseEvidence]
    levels: tuple[int, ...] = ()  # of the factor that the values run along, such as the patients
    lacks_covariates: bool = False  # It is about clinical variables, and there are none.

    @property
    def verdict(self) -> ClaimVerdict:
        judged = [case.agrees for case in self.cases.values() if case.agrees is not None]
        if not judged:
            return "not tested"
        return "agrees" if all(judged) else "in part" if any(judged) else "differs"
