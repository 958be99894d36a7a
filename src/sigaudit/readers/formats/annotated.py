"""AnnData, in memory or as an .h5ad file: observations are patients, and variables genes."""

import warnings
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from sigaudit.cohort.provenance import InputFile
from sigaudit.options.cohort import CohortOptions
from sigaudit.readers.clinical import clinical_from_frame
from sigaudit.readers.expression import ExpressionTable
from sigaudit.readers.limits import check_shape
from sigaudit.readers.matrices import from_array
from sigaudit.readers.parts import Contents, Part, unreadable
from sigaudit.readers.text import input_file


def is_annotated(source: object) -> bool:
    return all(hasattr(source, name) for name in ("obs", "var_names", "layers"))


def open_h5ad(path: Path, options: CohortOptions) -> Contents:
    file = input_file(path)
    with unreadable(path.name, "AnnData"), warnings.catch_warnings(action="ignore"):
        import anndata

        # Backed, the matrix stays on disk until its size has been checked.
        backed = anndata.read_h5ad(path, backed="r")
        backed.file.close()
        check_shape(path.name, backed.n_obs, backed.n_vars)
        return open_annotated(path.name, file, anndata.read_h5ad(path), options)


def open_annotated(
    name: str, file: InputFile | None, data: Any, options: CohortOptions
) -> Contents:
    def expression(layer: str | None) -> ExpressionTable:
        check_shape(name, *data.shape)
        with unreadable(name, "AnnData"):
            stored = data.X if layer is None else data.layers[layer]
            stored = stored.to_memory() if hasattr(stored, "to_memory") else stored
            values = np.asarray(
                stored.toarray() if hasattr(stored, "toarray") else stored, np.float64
            )
            values = values.reshape(data.shape)
        return replace(
            from_array(name, values, data.obs_names, data.var_names, options), genes_in="columns"
        )

    # The main matrix is the default, which a size above the layers' brings about.
    parts = [Part("X", partial(expression, None), cells=1)]
    parts += [Part(layer, partial(expression, layer)) for layer in data.layers if layer]
    if data.obs.shape[1]:
        parts.append(Part("obs", clinical=lambda: clinical_from_frame(name, data.obs, 0)))
    return Contents(
        name, file, parts, lacks_clinical="has no columns in obs. Name the clinical file after it."
    )
