"""GCT 1.2 and 1.3. The second may describe its samples in rows below the header."""

from itertools import islice, takewhile

from sigaudit.messages import InputError
from sigaudit.options.cohort import CohortOptions
from sigaudit.readers.clinical import ClinicalTable
from sigaudit.readers.delimited import Delimited
from sigaudit.readers.expression import ExpressionTable
from sigaudit.readers.limits import check_shape
from sigaudit.readers.matrices import read_body, with_genes_in_rows
from sigaudit.readers.parts import Contents, Part
from sigaudit.readers.tables import used_width
from sigaudit.readers.text import TextFile


def open_gct(text: TextFile, options: CohortOptions) -> Contents:
    table = Delimited(text, "\t")
    rows = table.rows()
    version, stated, header = (next(rows, [""]) for _ in range(3))
    sizes = " ".join(stated).split()
    if len(sizes) not in ((2,) if version[0] == "#1.2" else (2, 4)) or not all(
        s.isdecimal() and len(s) < 15 for s in sizes
    ):
        raise InputError(
            f"{text.name!r} is not GCT: its second line does not give its size, between tabs."
        )
    genes, samples, of_genes, of_samples = [*map(int, sizes), 1, 0][:4]
    check_shape(text.name, genes, samples)
    header, labels = header[: used_width(header)], 1 + of_genes
    # Files exist that state more of these rows than they have. They have no gene's description.
    described = [
        row[: len(header)]
        for row in takewhile(lambda row: len(set(row[1:labels])) <= 1, islice(rows, of_samples))
    ]
    of_samples = len(described)

    def incomplete(found: int, expected: int, what: str) -> InputError:
        return InputError(
            f"{text.name!r} states {expected:,} {what}, but has {found:,}. Is its "
            f"download incomplete?"
        )

    if len(header) != labels + samples:
        raise incomplete(max(len(header) - labels, 0), samples, "samples")
    if (whole := sum(len(row) == len(header) for row in described)) != of_samples:
        raise incomplete(whole, of_samples, "rows that describe the samples")

    def expression() -> ExpressionTable:
        last = next(islice(table.rows(), 2 + of_samples, None))
        found = read_body(table.below(last), header, options)
        if len(found.values) != genes:
            raise incomplete(len(found.values), genes, "genes")
        return with_genes_in_rows(found, labels)

    def clinical() -> ClinicalTable:
        # The format's own mark for a missing description is -666.
        columns = [
            ["" if cell == "-666" else cell for cell in row[labels:]]
            for row in (header, *described)
        ]
        names = ["id", *(row[0] for row in described)]
        return ClinicalTable(text.name, "\t", names, list(map(list, zip(*columns, strict=True))), 0)

    lacks = "has expression only, and no survival. Name the clinical file after it."
    part = Part(text.name, expression, clinical if described else None)
    return Contents(text.name, text, [part], lacks_clinical=lacks)
