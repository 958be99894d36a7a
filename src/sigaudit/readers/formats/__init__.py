"""One format a file. Each gives the `Contents` of a path."""

from pathlib import Path

from sigaudit.messages import InputError
from sigaudit.options.cohort import CohortOptions
from sigaudit.readers.delimited import as_table
from sigaudit.readers.formats.annotated import is_annotated, open_annotated, open_h5ad
from sigaudit.readers.formats.cbioportal import open_study_folder
from sigaudit.readers.formats.excel import open_workbook
from sigaudit.readers.formats.gct import open_gct
from sigaudit.readers.formats.geo import open_series_matrix
from sigaudit.readers.formats.parquet import open_parquet
from sigaudit.readers.formats.r_objects import open_r_file
from sigaudit.readers.parts import Contents, table_part
from sigaudit.readers.text import open_text

_BY_SUFFIX = {
    **dict.fromkeys((".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"), open_workbook),
    **dict.fromkeys((".parquet", ".pq"), open_parquet),
    **dict.fromkeys((".rds", ".rda", ".rdata"), open_r_file),
    ".h5ad": open_h5ad,
}
_BY_FIRST_LINE = {
    "!Series_": open_series_matrix,
    "!Sample_": open_series_matrix,
    "#1.2": open_gct,
    "#1.3": open_gct,
}


def open_source(source: object, options: CohortOptions) -> Contents:
    if is_annotated(source):
        return open_annotated("the AnnData object", None, source, options)
    if not isinstance(source, str | Path):
        raise InputError(
            "read_cohort() takes files, or an AnnData object. For other data in memory, use Cohort "
            "and with_genes."
        )
    path = Path(source)
    if path.is_dir():
        return open_study_folder(path, options)
    opener = _BY_SUFFIX.get(path.suffix.casefold())
    if opener and (contents := opener(path, options)):
        return contents
    text = open_text(path)
    with text.open() as stream:
        start = stream.read(100).lstrip('\n"')
    for mark, reader in _BY_FIRST_LINE.items():
        if start.startswith(mark) and (mark[0] == "!" or start[4:5] in '\t\n,;" '):
            return reader(text, options)
    table = as_table(text)
    return Contents(path.name, text, [table_part(path.name, lambda: table, 0, options)])
