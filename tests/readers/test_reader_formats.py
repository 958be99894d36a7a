"""However a clean cohort is saved, it reads the same or gives a message that names the cause."""

import csv
import gzip
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sigaudit as sa
from sigaudit.api.study import checksum

from cohorts import as_cohort, tables, write

EXPRESSION, CLINICAL = tables(patients=40, genes=12, missing=0.02)
EXPRESSION = EXPRESSION.rename(columns={"G0": "NA", "G1": "UNK", "G2": "HLA-A", "G3": "TNFß"})
COVARIATES = ["age", "stage"]


def read(expression, clinical, **options):
    return sa.read_cohort(
        expression, clinical, time="time", event="event", covariates=COVARIATES, **options
    )


def r_style(frame, sep):
    return frame.to_csv(sep=sep, index_label=False, quoting=csv.QUOTE_NONNUMERIC, na_rep="NA")


SAVINGS = {
    "clean": lambda t: t.to_csv().encode(),
    "tabs": lambda t: t.to_csv(sep="\t").encode(),
    "semicolons and decimal commas": lambda t: t.to_csv(sep=";", decimal=",").encode(),
    "tabs and decimal commas": lambda t: t.to_csv(sep="\t", decimal=",").encode(),
    "quoted decimal commas": lambda t: t.to_csv(decimal=",").encode(),
    "all quoted": lambda t: t.to_csv(quoting=csv.QUOTE_ALL).encode(),
    "gzip": lambda t: gzip.compress(t.to_csv().encode()),
    "byte-order mark": lambda t: t.to_csv().encode("utf-8-sig"),
    "utf-16": lambda t: t.to_csv(sep="\t").encode("utf-16"),
    "windows": lambda t: t.to_csv(lineterminator="\r\n").encode("cp1252"),
    "carriage returns": lambda t: t.to_csv(lineterminator="\r").encode(),
    "title": lambda t: ("Table S1, the cohort\n\n" + t.to_csv()).encode(),
    "padded title": lambda t: ("Table S1" + "," * t.shape[1] + "\n" + t.to_csv()).encode(),
    "comments": lambda t: ("# version 2\n#\n" + t.to_csv(sep="\t")).encode(),
    "empty rows": lambda t: t.to_csv().replace("\n", "\n\n" + "," * t.shape[1] + "\n").encode(),
    "trailing separators": lambda t: t.to_csv().replace("\n", ",\n").encode(),
    "spaces after commas": lambda t: t.to_csv().replace(",", ", ").encode(),
    "no last newline": lambda t: t.to_csv().rstrip().encode(),
    "unnamed id column": lambda t: t.rename_axis(None).to_csv().encode(),
    "ids last": lambda t: (
        t.reset_index().iloc[:, [*range(1, t.shape[1] + 1), 0]].to_csv(index=False).encode()
    ),
    "remarks": lambda t: t.assign(remarks="checked").to_csv().encode(),
    "footnote": lambda t: (t.to_csv() + "\nSource: the study’s second release\n").encode(),
    "row numbers": lambda t: t.reset_index().to_csv().encode(),
    "r with a short header": lambda t: r_style(t, "\t").encode(),
    "r with spaces": lambda t: r_style(t, " ").encode(),
}


@pytest.mark.parametrize("genes_in", ["rows", "columns"])
@pytest.mark.parametrize("saving", SAVINGS)
def test_a_resaved_cohort_is_the_same_cohort(saving, genes_in, tmp_path):
    matrix = EXPRESSION.T.rename_axis("gene") if genes_in == "rows" else EXPRESSION
    (tmp_path / "e").write_bytes(SAVINGS[saving](matrix))
    (tmp_path / "c").write_bytes(SAVINGS[saving](CLINICAL))
    cohort = read(tmp_path / "e", tmp_path / "c")
    assert checksum(cohort) == checksum(as_cohort(EXPRESSION, CLINICAL, COVARIATES))


def test_column_names_in_another_letter_case_and_ids_in_a_later_column(tmp_path):
    paths = write(tmp_path, EXPRESSION, CLINICAL)
    clean = checksum(read(*paths))
    CLINICAL.reset_index().rename(columns=str.upper).iloc[:, ::-1].to_csv(paths[1], index=False)
    assert checksum(read(*paths)) == clean


@pytest.mark.parametrize("genes_in", ["rows", "columns"])
def test_two_id_columns(genes_in, tmp_path):
    paths = write(tmp_path, EXPRESSION, CLINICAL)
    clean = checksum(read(*paths))
    matrix = (EXPRESSION.T if genes_in == "rows" else EXPRESSION).copy()
    matrix.insert(0, "other_id", [f"other{row}" for row in range(len(matrix))])
    matrix.to_csv(paths[0])
    assert checksum(read(*paths)) == clean


@pytest.mark.parametrize(("separator", "mark", "other"), [("\t", ",", "."), (";", ".", ",")])
def test_a_mark_that_could_be_thousands_is_asked_about(separator, mark, other, tmp_path):
    paths = write(tmp_path, EXPRESSION, CLINICAL)
    days = (CLINICAL.time * 100).round().astype(int)
    grouped = [f"{day:,}".replace(",", mark) for day in days]
    CLINICAL.assign(time=grouped, age=CLINICAL.age.astype(int)).to_csv(paths[1], sep=separator)
    with pytest.raises(sa.InputError, match="decimal="):
        read(*paths)
    EXPRESSION.to_csv(paths[0], sep=separator, decimal=other)
    assert read(*paths, decimal=other).time.tolist() == days.tolist()


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: b"", "is empty"),
        (lambda data: data[: data.index(b"\n") + 1], "no header with rows"),
        (lambda data: data[:-100], "row of 'G11' has .* not 41"),
        (lambda data: gzip.compress(data)[:-50], "incomplete gzip"),
        (lambda data: b"PK\x03\x04\x14\x00" + data, "is an archive"),
        (lambda data: data + b"extra" + b",1" * 50 + b"\n", "51 cells, not 41"),
        (
            lambda data: data + b"G99" + b",1" * 39 + b",-Inf\n",
            "row 'G99', column 'P0039' is infinite",
        ),
        (lambda data: data + b"G99" + b",1" * 39 + b",high\n", "row 'G99', column 'P0039'.*'high'"),
        (lambda data: data + b"G99" + b",1,1,1,Inf" + b",1" * 36 + b"\n", "'P0003' is infinite"),
        (lambda data: data + b"G99" + b",TRUE" * 40 + b"\n", "'TRUE'"),
    ],
)
def test_a_damaged_expression_file(damage, message, tmp_path):
    paths = write(tmp_path, EXPRESSION, CLINICAL)
    paths[0].write_bytes(damage(paths[0].read_bytes()))
    with pytest.raises(sa.InputError, match=message):
        read(*paths)


@settings(max_examples=300)
@given(st.integers(0, 10**6), st.booleans(), st.booleans())
def test_random_damage_gives_a_cohort_or_a_message(tmp_path_factory, seed, clinical, turned):
    paths = write(tmp_path_factory.getbasetemp(), EXPRESSION, CLINICAL)
    if turned:
        EXPRESSION.to_csv(paths[0])
    rng, path = np.random.default_rng(seed), paths[clinical]
    pieces = re.split(rb"([,\n])", path.read_bytes())
    junk = [b"", b'"', b"\n", b",", b"\t", b";", b"\x00", b"\xff", b"x", b"-1", b"1e999", b"P0001"]
    for place in rng.integers(0, rng.choice([20, len(pieces)]), rng.integers(1, 5)):
        pieces[place] = junk[rng.integers(len(junk))]
    path.write_bytes(b"".join(pieces[: rng.choice([len(pieces), rng.integers(len(pieces))])]))
    try:
        cohort = read(*paths)
    except sa.InputError as error:
        assert "\n" not in str(error)  # noqa: PT017
    else:
        assert set(cohort.ids) <= set(CLINICAL.index)
        assert not pd.isna(cohort.time).any()


@pytest.mark.parametrize("trailing_separator", [True, False])
def test_an_unnamed_last_column_shifts_no_name(trailing_separator, tmp_path):
    paths = write(tmp_path, EXPRESSION, CLINICAL)
    clean = checksum(read(*paths))
    for path in paths:
        header, *rows = path.read_text("utf-8").splitlines()
        path.write_text(
            "\n".join([header + "," * trailing_separator, *(f"{row},1" for row in rows)]), "utf-8"
        )
    assert checksum(read(*paths)) == clean


def test_a_short_row_after_two_label_columns_is_refused(tmp_path):
    paths = write(tmp_path, EXPRESSION, CLINICAL)
    lines = EXPRESSION.T.assign(symbol="S").set_index("symbol", append=True).to_csv().splitlines()
    lines[7] = lines[7].rsplit(",", 1)[0]
    paths[0].write_text("\n".join(lines), "utf-8")
    with pytest.raises(sa.InputError, match="41 cells, not 42"):
        read(*paths)
