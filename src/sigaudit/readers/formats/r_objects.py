"""R's data frames, matrices and ExpressionSets. They are parsed, and no R code is run."""

import bz2
import gzip
import lzma
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from sigaudit.messages import InputError
from sigaudit.options.cohort import CohortOptions
from sigaudit.readers.clinical import clinical_from_frame
from sigaudit.readers.expression import ExpressionTable
from sigaudit.readers.limits import check_memory, check_shape, check_unpacked
from sigaudit.readers.matrices import from_array, with_genes_in_rows
from sigaudit.readers.parts import Contents, Part, frame_part, unreadable
from sigaudit.readers.text import input_file

_PACKINGS: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"BZ": bz2.open, b"\xfd7": lzma.open}
_EXPORT = """ Export it from R, and name the two files:
  x <- {load}
  # A MultiAssayExperiment first needs: x <- MultiAssayExperiment::getWithColData(x, 1)
  write.csv(as.matrix(SummarizedExperiment::assay(x)), "expression.csv")
  write.csv(as.data.frame(SummarizedExperiment::colData(x)), "clinical.csv")
  # For an ExpressionSet, the two tables are Biobase::exprs(x) and Biobase::pData(x)."""


def open_r_file(path: Path, options: CohortOptions) -> Contents:
    file, single = input_file(path), path.suffix.casefold() == ".rds"
    remedy = _EXPORT.format(load="readRDS(file.choose())" if single else "get(load(file.choose()))")
    with unreadable(path.name, "R data", remedy), warnings.catch_warnings(action="ignore"):
        import rdata

        parsed = rdata.parser.parse_data(_unpacked(path), extension=".rds" if single else ".rda")
        content = rdata.conversion.convert(parsed, default_encoding="utf-8")
        objects = content if isinstance(content, dict) else {path.stem: content}
        parts = [
            part
            for name, value in objects.items()
            if (part := _part(str(name), path.name, value, options))
        ]
    if not parts:
        raise InputError(
            f"{path.name!r} holds no data frame, named matrix or ExpressionSet.{remedy}"
        )
    return Contents(path.name, file, parts)


def _unpacked(path: Path) -> bytes:
    with path.open("rb") as packed:
        stream, blocks, size = _PACKINGS.get(packed.peek(2)[:2], lambda s: s)(packed), [], 0
        while block := stream.read(1 << 24):
            blocks.append(block)
            size += len(block)
            check_unpacked(path.name, size)
            check_memory(f"{path.name!r} unpacks to over {size / 1e9:.1f} GB", 3 * size)
    return b"".join(blocks)


def _part(name: str, file: str, value: Any, options: CohortOptions) -> Part | None:
    if isinstance(value, pd.DataFrame):
        return frame_part(name, file, lambda: value, value.size, options)
    if _is_named_matrix(value):
        return Part(name, lambda: _matrix(file, value, options), cells=value.size)
    exprs: Any = getattr(value, "assayData", {}).get("exprs")
    if not _is_named_matrix(exprs):
        return None
    described = value.phenoData.data
    return Part(
        name,
        lambda: with_genes_in_rows(_matrix(file, exprs, options)),
        (lambda: clinical_from_frame(file, described, 0)) if described.shape[1] else None,
        lambda: [described.columns],
        exprs.size,
    )


def _is_named_matrix(value: Any) -> bool:
    dimensions = getattr(value, "dims", ())
    return (
        len(dimensions) == 2
        and all(d in value.coords for d in dimensions)
        and value.dtype.kind in "fiu"
    )


def _matrix(file: str, matrix: Any, options: CohortOptions) -> ExpressionTable:
    check_shape(file, *matrix.shape)
    rows, columns = (matrix.coords[dimension].values for dimension in matrix.dims)
    # R's NA is a signalling NaN, which would warn at every sum.
    values = np.where(np.isnan(matrix.values), np.nan, matrix.values)
    return from_array(file, values, rows, columns, options)
