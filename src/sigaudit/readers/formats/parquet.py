"""Parquet files."""

from pathlib import Path

import pandas as pd

from sigaudit.options.cohort import CohortOptions
from sigaudit.readers.limits import check_shape, check_unpacked
from sigaudit.readers.parts import Contents, frame_part, unreadable
from sigaudit.readers.text import input_file


def open_parquet(path: Path, options: CohortOptions) -> Contents:
    from pyarrow import parquet  # Slow to import.

    file = input_file(path)
    with unreadable(path.name, "Parquet"):
        facts = parquet.read_metadata(path)
        groups = map(facts.row_group, range(facts.num_row_groups))
        check_unpacked(path.name, sum(group.total_byte_size for group in groups))
    check_shape(path.name, facts.num_rows, facts.num_columns)

    def frame() -> pd.DataFrame:
        with unreadable(path.name, "Parquet"), parquet.ParquetFile(path) as stored:
            read: pd.DataFrame = stored.read(use_pandas_metadata=True).to_pandas(self_destruct=True)
            return read

    return Contents(path.name, file, [frame_part(path.name, path.name, frame, 0, options)])
