"""Which form of signature a file holds."""

import re
from pathlib import Path

from sigaudit.options.cohort import CohortOptions
from sigaudit.readers.delimited import as_table
from sigaudit.readers.formats.excel import open_workbook
from sigaudit.readers.frames import cell_text
from sigaudit.readers.gene_sets.cells import is_number
from sigaudit.readers.gene_sets.choice import Choice
from sigaudit.readers.gene_sets.formulas import from_formula, has_formula
from sigaudit.readers.gene_sets.headings import Kind, read_heading
from sigaudit.readers.gene_sets.layout import Row
from sigaudit.readers.gene_sets.lists import after_the_heading, from_gmt, from_list
from sigaudit.readers.gene_sets.model import GeneSet
from sigaudit.readers.gene_sets.tables import from_rows
from sigaudit.readers.parts import unreadable
from sigaudit.readers.tables import used_width
from sigaudit.readers.text import open_text

_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


def from_file(path: Path, choice: Choice) -> GeneSet:
    source = repr(path.name)
    # This also refuses a workbook that is too large, and passes over text that is named like one.
    if path.suffix.casefold() in _WORKBOOKS and open_workbook(path, CohortOptions()):
        rows = _sheet_rows(path, source, choice)
        lines = ["\t".join(row).strip() for row in rows]
        return _unless_table(lines, source, choice) or from_rows(rows, "", source, choice)
    text = open_text(path)
    with text.open() as stream:
        lines = [line.strip() for line in stream if line.strip()]
    if ".gmt" in map(str.casefold, path.suffixes):
        return from_gmt([line for line in lines if not line.startswith("#")], source, choice)
    if gene_set := _unless_table(lines, source, choice):
        return gene_set
    table = as_table(text)
    return from_rows(list(table.rows()), table.delimiter, source, choice)


def _unless_table(lines: list[str], source: str, choice: Choice) -> GeneSet | None:
    content = [line for line in lines if not line.startswith("#")]
    if has_formula(content):
        return from_formula(lines, source, choice)
    listed = after_the_heading(content)
    return None if _is_table(listed) else from_list(listed, source)


def _is_table(lines: list[str]) -> bool:
    for line in lines:
        cells = [cell.strip('" ') for cell in re.split(r"[,;|\t]", line) if cell.strip('" ')]
        kinds = [read_heading(cell).kind for cell in cells]
        if len(cells) > 1 and Kind.GENE in kinds:
            return True
    rows = [re.findall(r'[^\s,;|"]+', line) for line in lines]
    if all(word.isdigit() for row in rows for word in row):
        return False  # Entrez ids are numbers too, but then nothing else is listed.
    return any(len(row) > 1 and any(map(is_number, row)) for row in rows)


def _sheet_rows(path: Path, source: str, choice: Choice) -> list[Row]:
    """Every row as it stands: the readers of cohorts would choose a header, and drop titles."""
    from python_calamine import CalamineWorkbook

    sheets = {}
    with unreadable(path.name, "a workbook"), CalamineWorkbook.from_path(path) as book:
        for name in book.sheet_names:
            rows = [list(map(cell_text, row)) for row in book.get_sheet_by_name(name).to_python()]
            sheets[name] = [row for row in rows if any(row)]
    names = [name for name, rows in sheets.items() if rows]
    if not names:
        return []
    if (place := choice.find(names)) is not None:
        return sheets[names[place]]
    # Beside a table, a sheet with one column holds notes.
    tables = [name for name in names if any(used_width(row) > 1 for row in sheets[name])] or names
    return sheets[tables[choice.one_of(tables, f"{source} has several sheets")]]
