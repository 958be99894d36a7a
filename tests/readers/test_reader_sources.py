import gzip
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import sigaudit as sa
from sigaudit.api.study import checksum
from sigaudit.readers import limits, matrices

import formats
from cohorts import as_cohort
from formats import CLINICAL, EXPRESSION, WRITERS
from oracles import FOLDER, TIED

OUTCOME = {"time": "time", "event": "event"}
CLEAN = checksum(as_cohort(EXPRESSION, CLINICAL, ("age", "stage")))


def read(*sources, **options):
    return sa.read_cohort(*sources, **OUTCOME, **{"covariates": "age,stage", **options})


@pytest.mark.parametrize("writer", WRITERS)
def test_every_format_gives_the_same_cohort(tmp_path, writer):
    assert checksum(read(*writer(tmp_path))) == CLEAN


def test_a_file_read_in_many_blocks_some_of_them_irregular(tmp_path, monkeypatch):
    monkeypatch.setattr(matrices, "_share", lambda width: 300)
    files = formats.text_files(tmp_path)
    lines = files[0].read_text().splitlines()
    lines[9:9] = ["," * 40, ""]
    lines[20] = lines[20].replace(",", ", ")
    files[0].write_bytes("\r".join([*lines, "A footnote, in Windows-1252: é"]).encode("cp1252"))
    assert checksum(read(*files)) == CLEAN


def test_an_encoding_that_shows_only_late_in_a_large_file(tmp_path):
    expression = pd.concat([EXPRESSION.add_suffix(f"_{k}") for k in range(40)], axis=1)
    expression.assign(**{"TNFα é": 1.5}).T.to_csv(
        tmp_path / "x.csv", encoding="cp1252", errors="ignore"
    )
    assert read(tmp_path / "x.csv", formats.text_files(tmp_path)[1]).genes[-1] == "TNF é"


@pytest.mark.parametrize(
    "files", [["objects.rda"], ["matrix.rds", "frame.rds"], ["expression_set.rds"]]
)
def test_r_objects(files):
    cohort = read(*(FOLDER / name for name in files), covariates="age,site")
    expected = TIED.loc[:39, [f"g{k}" for k in range(1, 13)]].to_numpy(copy=True)
    expected[2, 1] = np.nan
    np.testing.assert_array_equal(cohort.patients.expression, expected)
    assert cohort.ids[:2] == ["P01", "P02"]
    assert cohort.event.tolist() == (TIED.event[:40] == 1).tolist()
    assert cohort.patients.clinical.site.tolist() == TIED.site[:40].tolist()


def test_an_r_object_that_cannot_be_read_gets_the_lines_that_export_it(tmp_path):
    (tmp_path / "a.rds").write_bytes(gzip.compress(b"X\n\0\0\0\3"))
    with pytest.raises(sa.InputError, match=r"x <- readRDS(.|\n)*write\.csv"):
        read(tmp_path / "a.rds")


def test_a_table_is_chosen_by_name_and_never_guessed(tmp_path):
    doubled = 2 * EXPRESSION.to_numpy()
    for source, table in (
        (formats.annotated(), "doubled"),
        (formats.study_folder(tmp_path)[0], "data_mrna_seq_zscores_ref_all_samples"),
    ):
        np.testing.assert_array_equal(read(source, table=table).patients.expression, doubled)
    (book,) = formats.workbook(tmp_path)
    with pd.ExcelWriter(book, mode="a") as more:
        (2 * EXPRESSION).to_excel(more, sheet_name="Again")
    with pytest.raises(sa.InputError, match="table="):
        read(book)
    np.testing.assert_array_equal(read(book, table="again").patients.expression, doubled)


def test_a_study_of_one_folder_reruns_and_notices_a_change(tmp_path):
    (tmp_path / "study").mkdir()
    (folder,) = formats.study_folder(tmp_path / "study")
    result = sa.audit(read(folder), "top-genes:k=2", questions="optimism", effort="quick")
    study = result.save(tmp_path / "out") / "study.toml"
    assert sa.rerun(study).to_dict() == result.to_dict()
    with (folder / "data_mrna_seq.txt").open("a") as file:
        file.write("\n")
    with pytest.raises(sa.InputError, match="has changed"):
        sa.rerun(study)


def test_probes_become_genes(tmp_path):
    (tmp_path / "GPL1.annot").write_text(
        "^Annotation\n!Annotation_date = Aug 09 2016\n#ID = a probe, in words\n"
        "ID\tGene title\tGene symbol\nG0\tx "
        "y\tTP53\nG1\tx\tTP53\nG2\tx\tA///B\nG3\t\t\nG4\tx\tNKX2-1\n"
    )
    cohort = read(*formats.series_matrix(tmp_path), probes=tmp_path / "GPL1.annot")
    assert cohort.genes == ("TP53", "NKX2-1")
    np.testing.assert_allclose(
        cohort.patients.expression.TP53, EXPRESSION[["G0", "G1"]].mean(axis=1)
    )


def test_other_clinical_columns_of_one_table_are_not_genes(tmp_path):
    others = CLINICAL.assign(dmfs_time=CLINICAL.time * 0.9 + CLINICAL.age / 9, ki67=range(3, 43))
    others.join(EXPRESSION.rename(columns={"G0": "OS9", "G9": "TIMELESS"})).to_csv(
        tmp_path / "a.csv"
    )
    cohort = read(tmp_path / "a.csv", covariates=None)
    assert (len(cohort.genes), cohort.genes[0]) == (30, "OS9")
    assert read(tmp_path / "a.csv", first_gene="G5", last_gene="G7").genes == ("G5", "G6", "G7")
    CLINICAL.join(EXPRESSION.rename(columns={"G15": "risk"})).to_csv(tmp_path / "a.csv")
    with pytest.raises(sa.InputError, match="first_gene="):
        read(tmp_path / "a.csv")


def cut(path, before):
    text = path.read_text()
    path.write_text(text[: text.index(before)])


@pytest.mark.parametrize(
    ("writer", "harm", "message"),
    [
        (formats.series_matrix, lambda f: cut(f, "G20"), "stops before the end of its table"),
        (formats.series_matrix, lambda f: cut(f, "!series_matrix_table_begin"), "stops before its"),
        (
            formats.series_matrix,
            lambda f: (cut(f, "G0\t"), f.write_text(f.read_text() + "!series_matrix_table_end\n")),
            "40 samples, but its expression table is empty",
        ),
        (formats.gct_1_3, lambda f: cut(f, "G20"), "states 30 genes, but has 20"),
        (
            formats.study_folder,
            lambda f: [p.unlink() for p in f.glob("*mrna*")],
            "no expression file",
        ),
        (
            formats.study_folder,
            lambda f: [p.unlink() for p in f.glob("*clin*")],
            "no data_clinical",
        ),
        (
            formats.study_folder,
            lambda f: [p.unlink() for p in f.glob("*")],
            "not a cBioPortal study",
        ),
        (
            formats.one_table,
            lambda f: CLINICAL.assign(a=1.5).to_csv(f),
            "looks like a clinical table",
        ),
    ],
)
def test_an_incomplete_download_says_what_it_lacks(tmp_path, writer, harm, message):
    (source,) = writer(tmp_path)
    harm(source)
    with pytest.raises(sa.InputError, match=message):
        read(source)


def r_files(folder):
    (folder / "a.rda").write_bytes(gzip.decompress((FOLDER / "objects.rda").read_bytes()))
    return (folder / "a.rda",)


def expression_set(folder):
    return (Path(shutil.copy(FOLDER / "expression_set.rds", folder)),)


@pytest.mark.parametrize(
    "writer", [*(w for w in WRITERS if w is not formats.in_memory), r_files, expression_set]
)
def test_a_damaged_file_gives_a_cohort_or_a_clear_error(tmp_path, writer):
    sources, rng = writer(tmp_path), np.random.default_rng(0)
    files = sorted(tmp_path.iterdir())
    pieces = [
        b"",
        b"\t",
        b",",
        b"\n",
        b'"',
        b"\0",
        b"\xff",
        b"e999",
        b"-",
        b"NA",
        b" ",
        b"\r",
        b":",
    ]
    refused = 0
    for _ in range(40):
        file = files[rng.integers(len(files))]
        whole = file.read_bytes()
        start = int(len(whole) * rng.random() ** 3)
        end = start + int(rng.choice([0, 1, 5, 300, len(whole)]))
        file.write_bytes(whole[:start] + pieces[rng.integers(len(pieces))] + whole[end:])
        try:
            sa.inspect(*sources, **(OUTCOME if rng.random() < 0.7 else {})).summary()
        except sa.InputError:
            refused += 1
        file.write_bytes(whole)
    assert refused


@pytest.mark.parametrize(
    "writer", [formats.text_files, formats.parquet, formats.workbook, formats.h5ad]
)
def test_input_past_a_limit_or_the_memory_is_refused(tmp_path, monkeypatch, writer):
    sources = writer(tmp_path)
    with monkeypatch.context() as patch, pytest.raises(sa.InputError, match="The limits are"):  # noqa: PT012
        patch.setattr(limits, "MOST_CELLS", 1000)
        read(*sources)
    monkeypatch.setattr(limits, "memory_at_hand", lambda: 10_000)
    with pytest.raises(sa.InputError, match="GB of memory"):
        read(*sources)


def test_the_limits_allow_a_whole_transcriptome_and_a_methylome():
    for shape in ((10_000, 60_000), (900_000, 1000)):
        limits.check_shape("a", *shape, bytes_a_cell=0)
    with pytest.raises(sa.InputError, match="limits"):
        limits.check_shape("a", 10_000, 900_000, bytes_a_cell=0)


def test_small_files_that_unpack_to_huge_ones_are_refused(tmp_path):
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(b"a,b\n" * 1_000_000) * 500)
    with pytest.raises(sa.InputError, match="limit of 2,000,000"):
        read(tmp_path / "a.csv.gz")
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w") as book:
        book.writestr("xl/worksheets/sheet1.xml", '<dimension ref="A1:XFD1048576"/>')
    with pytest.raises(sa.InputError, match="1,048,576 × 16,384"):
        read(tmp_path / "a.xlsx")
