"""From rows of cells to one table: its header and its body, without titles and footnotes."""

import re
from dataclasses import dataclass, field
from itertools import zip_longest

from sigaudit.messages import InputError, examples
from sigaudit.readers.gene_sets.cells import FOOTNOTE_MARKS, is_missing, is_number
from sigaudit.readers.gene_sets.choice import Choice
from sigaudit.readers.gene_sets.headings import Heading, Kind, read_heading
from sigaudit.readers.tables import used_width

Row = list[str]

_CAPTION = re.compile(
    r"(tables?|supplementary|supplemental|figure|notes?|abbreviations?|call|signif)\b[ .:]"
    r"|\d+ x \d+ sparse Matrix|coxph\(",
    re.I,
)
_GENE_AND_NUMBER = re.compile(r"[^\s#]+ +\S?\d*[.,]\d+")  # a row typed with the wrong separator
_SIGNIFICANCE_STARS = ("*", "**", "***", ".")
_HEADER_KINDS = (Kind.GENE, Kind.WEIGHT, Kind.STATISTIC)


@dataclass(frozen=True)
class Column:
    heading: Heading
    cells: list[str]

    @property
    def is_numeric(self) -> bool:
        known = [cell for cell in self.cells if not is_missing(cell)]
        return 2 * sum(is_number(cell.lstrip("<> ")) for cell in known) > len(known)

    @property
    def is_whole_numbers(self) -> bool:
        return all(cell.isdigit() for cell in self.cells if cell)


@dataclass
class _Section:
    title: str
    header: Row
    body: list[Row] = field(default_factory=list)


def read_columns(rows: list[Row], delimiter: str, source: str, choice: Choice) -> list[Column]:
    # A row of dashes is a rule, as in Markdown.
    rows = [row[: used_width(row)] for row in rows if "".join(row).strip("-:=_ ")]
    margin = min((next(k for k, cell in enumerate(row) if cell) for row in rows), default=0)
    rows = _without_comments([row[margin:] for row in rows])
    rows = [[" ".join(filter(None, row))] if _is_prose(row, delimiter) else row for row in rows]
    sections = _sections(_upright(rows))
    if not sections:
        raise InputError(f"{source} lists no genes.")
    titles = [section.title or f"table {k}" for k, section in enumerate(sections, 1)]
    place = choice.one_of(
        titles,
        f"{source} holds several tables, one below another",
        "If they are one signature, delete the titles and headers between them.",
    )
    return _columns(sections[place], delimiter, source)


def is_header(row: Row) -> bool:
    headings = [read_heading(cell) for cell in row]
    if any(cell and is_missing(cell) for cell in row):
        return False
    if not any(map(is_number, row)):
        return any(heading.kind in _HEADER_KINDS for heading in headings)
    # glmnet and pandas number their columns.
    if row in (["1"], ["0"]):
        return True
    numbered = all(cell.isdigit() and len(cell) == 1 for cell in row if is_number(cell))
    return numbered and (not row[0] or headings[0].kind is Kind.GENE) and row[1] in ("0", "1")


def _is_data(row: Row) -> bool:
    return sum(map(bool, row)) > 1 and any(map(is_number, row)) and not is_header(row)


def _is_title(row: Row) -> bool:
    """A lone word is none: it could be a gene that lacks its weight."""
    filled = [cell for cell in row if cell]
    if len(filled) != 1 or _GENE_AND_NUMBER.fullmatch(filled[0]):
        return False
    return " " in filled[0] or bool(_CAPTION.match(filled[0]))


def _is_prose(row: Row, delimiter: str) -> bool:
    """A caption or a footnote, which its own commas or spaces have cut into cells."""
    text = " ".join(filter(None, row))
    if _CAPTION.match(text) and (delimiter == " " or " " in row[0] or ":" in row[0]):
        return delimiter == " " or not _is_data(row)
    if delimiter == " ":
        return text[0] in FOOTNOTE_MARKS or any(
            cell.endswith("=") or "=" in cell[1:] for cell in row
        )
    return text[0] in FOOTNOTE_MARKS and row[0] != "#" and not _is_data(row)


def _without_comments(rows: list[Row]) -> list[Row]:
    """A comment may be the header, or a title that divides two models. Those are kept."""
    kept = []
    for row, following in zip_longest(rows, rows[1:], fillvalue=[""]):
        if not row[0].startswith("#"):
            kept.append(row)
            continue
        bare = [row[0].lstrip("# "), *row[1:]]
        if len(row) > 1 and len(row) == len(following) and is_header(bare) and _is_data(following):
            kept.append(bare)
        elif not _is_data(bare) or row[0] == "#":
            kept.append(["# " + " ".join(bare).strip()])
    return kept


def _upright(rows: list[Row]) -> list[Row]:
    """Genes that run across a row, with their weights below, turned to run down a column."""
    table = [row for row in rows if not _is_title(row)]
    if len(table) < 2:
        return rows
    top, *below = table
    known = sum(read_heading(cell).kind in (*_HEADER_KINDS, Kind.UNNAMED) for cell in top[1:])
    if any(map(is_number, top)) or 2 * known >= len(top) - 1:
        return rows
    corner = read_heading(top[0]).kind
    first = below[0]
    if len(below) == 1 and corner is Kind.UNNAMED and first[0].isdigit():
        return _transposed([top[1:], first[1:]])  # The label only counts the rows.
    if all(_labels_numbers(row[0]) for row in below):
        lacks_corner = len(first) == len(top) + 1  # as R writes it
        return _transposed([["", *top], *below] if lacks_corner else table)
    is_bare = len(below) == 1 and all(is_number(cell) or is_missing(cell) for cell in first)
    return _transposed(table) if is_bare and corner not in _HEADER_KINDS else rows


def _labels_numbers(cell: str) -> bool:
    return not is_number(cell) and read_heading(cell).kind in (Kind.WEIGHT, Kind.STATISTIC)


def _transposed(rows: list[Row]) -> list[Row]:
    return [list(column) for column in zip_longest(*rows, fillvalue="")]


def _sections(rows: list[Row]) -> list[_Section]:
    """A title or a header between rows of data starts another table."""
    has_numbers = any(map(_is_data, rows))
    if has_numbers:
        rows = _from_the_header(rows)
    sections = [_Section("", [])]
    for above, row, below in zip([[], *rows], rows, [*rows[1:], []], strict=False):
        heads = (has_numbers and _is_later_header(row)) if sections[-1].header else is_header(row)
        is_above_header = len(row) == 1 and len(below) > 1 and _is_later_header(below)
        if not (heads or is_above_header or _is_title(row)):
            sections[-1].body.append(row)
            continue
        if sections[-1].body:
            sections.append(_Section("", sections[-1].header))
        if heads and not is_above_header:
            is_lower_half = not _is_data(above) and _spans(above, row)
            sections[-1].header = _joined(above, row) if is_lower_half else row
        else:
            sections[-1].title = row[-1].lstrip("# ")
    top = sections[0]
    if not top.header and top.body and _is_only_words(top.body[0]):
        top.header = top.body.pop(0)  # None of its headings is known.
    return [section for section in sections if section.body]


def _is_later_header(row: Row) -> bool:
    """Stricter than `is_header`, lest a gene with 'n.s.' for its weight pass for one."""
    if len(row) == 1 or not is_header(row):
        return False
    return not row[0] or any(read_heading(cell).kind in (Kind.GENE, Kind.WEIGHT) for cell in row)


def _is_only_words(row: Row) -> bool:
    return len(row) > 1 and not any(is_number(cell) or is_missing(cell) for cell in row if cell)


def _from_the_header(rows: list[Row]) -> list[Row]:
    """With whatever stands above the first header, such as an author and a date, as titles."""
    first_data = next(place for place, row in enumerate(rows) if _is_data(row))
    headers = [
        place for place in range(first_data) if len(rows[place]) > 1 and is_header(rows[place])
    ]
    if not headers:
        return rows
    start = headers[0]
    if start and _spans(rows[start - 1], rows[start]):
        titles = [row for row in rows[: start - 1] if len(row) == 1]
        return [*titles[-1:], _joined(rows[start - 1], rows[start]), *rows[start + 1 :]]
    titles = [row for row in rows[:start] if len(row) == 1]
    return [*titles[-1:], *rows[start:]]


def _spans(upper: Row, lower: Row) -> bool:
    """Whether two rows are one header, as when 'Multivariable' stands over 'HR' and 'P'."""
    filled = [cell for cell in lower if cell]
    repeats = len(set(filled)) < len(filled)
    return len(upper) > 1 and (repeats or not upper[0] or is_header(upper))


def _joined(upper: Row, lower: Row) -> Row:
    header, span = [], ""
    for place, (top, bottom) in enumerate(zip_longest(upper, lower, fillvalue="")):
        header.append(f"{top or span} {bottom}".strip() if bottom else top)
        if top and place:  # A merged cell is stored in the first of its columns.
            span = top
    return header


def _columns(section: _Section, delimiter: str, source: str) -> list[Column]:
    header, body = section.header, section.body
    if delimiter == " " and header and read_heading(header[-1]).kind is Kind.STATISTIC:
        body = [row[:-1] if row[-1] in _SIGNIFICANCE_STARS else row for row in body]
    if _lacks_row_names(header, body):
        header = ["", *header]
    width = len(header) or max(map(len, body))
    headings = [read_heading(cell) for cell in _padded(header, width)]
    for row in body:
        # Between spaces an empty cell leaves no trace, and the cells after it move to the left.
        is_short = delimiter == " " and len(row) < width
        is_long = any(cell.strip(FOOTNOTE_MARKS) for cell in row[width:])
        if is_short or is_long:
            raise InputError(
                f"In {source}, the row {examples(row)} does not fit the table's {width} columns. "
                "Give every column a heading and every gene a weight, with tabs between columns."
            )
    if delimiter == " " and any(heading.is_fragment for heading in headings):
        raise InputError(
            f"In {source}, spaces divide both the columns and the words of the headings "
            f"{examples(header)}. Put tabs or commas between the columns."
        )
    cells = zip(*(_padded(row, width) for row in body), strict=True)
    return [Column(heading, list(own)) for heading, own in zip(headings, cells, strict=True)]


def _lacks_row_names(header: Row, body: list[Row]) -> bool:
    """R writes no heading over its row names. Unquoted decimal commas also make rows too long."""
    if not header or not header[0] or max(map(len, body)) != len(header) + 1:
        return False
    long_rows = [row for row in body if len(row) > len(header)]
    if read_heading(header[0]).kind is Kind.GENE:
        return long_rows == body and not any(is_number(row[1]) for row in body)
    return not all(row[0].lstrip("-").isdigit() and row[1].isdigit() for row in long_rows)


def _padded(row: Row, width: int) -> Row:
    return (row + [""] * width)[:width]
