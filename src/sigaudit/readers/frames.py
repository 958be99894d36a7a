"""Typed columns as the text that a CSV file of them would hold."""

import datetime
import math

import pandas as pd


def cell_text(value: object) -> str:
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, float):
        return "" if math.isnan(value) else repr(float(value)).removesuffix(".0")
    if value is None or value is pd.NA or value is pd.NaT:
        return ""
    if isinstance(value, datetime.timedelta):
        return cell_text(value / datetime.timedelta(days=1))
    if isinstance(value, datetime.date):
        return value.isoformat()[:10]
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def column_text(column: "pd.Series[str]") -> list[str]:
    return list(map(cell_text, column.tolist()))


def labelled(frame: pd.DataFrame) -> pd.DataFrame:
    """With its row labels as the first columns, unless they only count the rows."""
    if isinstance(frame.index, pd.RangeIndex) and frame.index.name is None:
        return frame
    labels = frame.index.to_frame(index=False).set_axis(
        [name or "" for name in frame.index.names], axis=1
    )
    return pd.concat([labels, frame.reset_index(drop=True)], axis=1)
