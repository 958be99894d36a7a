"""An audit's options, once any signature among them has been read."""

from sigaudit.audits.plan import EFFORTS, Effort
from sigaudit.options.audit import AuditOptions
from sigaudit.readers.gene_sets import GeneSet


class AuditSettings(AuditOptions):
    signature: GeneSet | None = None

    @property
    def sizes(self) -> Effort:
        return EFFORTS[self.effort]
