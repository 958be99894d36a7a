"""One small cohort, saved in every format. Each writer gives the arguments that read it."""

import warnings

import pandas as pd

from cohorts import tables, write

EXPRESSION, CLINICAL = tables(patients=40, genes=30, missing=0.02)
CLINICAL = CLINICAL.drop(columns="set")
BY_GENE = EXPRESSION.T.rename_axis("gene")


def _tsv(frame, **options):
    return frame.to_csv(sep="\t", lineterminator="\n", **options)


def text_files(folder):
    return write(folder, EXPRESSION, CLINICAL)


def one_table(folder):
    CLINICAL.join(EXPRESSION).to_csv(folder / "all.csv")
    return (folder / "all.csv",)


def one_table_with_the_clinical_last(folder):
    EXPRESSION.join(CLINICAL).to_csv(folder / "all.csv", sep=";", decimal=",")
    return folder / "all.csv", folder / "all.csv"


def one_table_turned(folder):
    CLINICAL.join(EXPRESSION).T.to_csv(folder / "all.tsv", sep="\t")
    return (folder / "all.tsv",)


def workbook(folder):
    with pd.ExcelWriter(folder / "book.xlsx") as book:
        pd.DataFrame({"a": ["Read me", "Notes"], "b": 1}).to_excel(book, sheet_name="Notes")
        BY_GENE.to_excel(book, sheet_name="Values", startrow=2)
        CLINICAL.to_excel(book, sheet_name="Patients")
    return (folder / "book.xlsx",)


def text_named_xls(folder):
    (folder / "values.xls").write_text(_tsv(BY_GENE))
    return folder / "values.xls", text_files(folder)[1]


def parquet(folder):
    BY_GENE.to_parquet(folder / "values.parquet")
    CLINICAL.reset_index().astype({"stage": "category"}).to_parquet(folder / "clinical.parquet")
    return folder / "values.parquet", folder / "clinical.parquet"


def one_parquet(folder):
    CLINICAL.join(EXPRESSION).to_parquet(folder / "all.parquet")
    return (folder / "all.parquet",)


def series_matrix(folder):
    # Every third sample has one more characteristic, so that the rows are ragged.
    cells = [
        [*["smoker: yes"] * (k % 3 == 0), *(f"{name}: {value}" for name, value in row.items())]
        for k, (_, row) in enumerate(CLINICAL.iterrows())
    ]
    fields = pd.DataFrame([[*row, ""][:5] for row in cells]).T.set_axis(
        ["!Sample_characteristics_ch1"] * 5
    )
    (folder / "GSE1_series_matrix.txt").write_text(
        '!Series_title\t"A "quoted title, and more"\n\n'
        + "\t".join(["!Sample_geo_accession", *CLINICAL.index])
        + f"\n{_tsv(fields, header=False, quoting=1)}".replace(
            '"!Sample_characteristics_ch1"', "!Sample_characteristics_ch1"
        )
        + f"!series_matrix_table_begin\n{_tsv(BY_GENE.rename_axis('ID_REF'), na_rep='null')}"
        + "!series_matrix_table_end\n"
    )
    return (folder / "GSE1_series_matrix.txt",)


def gct_1_2(folder):
    table = BY_GENE.rename_axis("Name")
    table.insert(0, "Description", "a gene, described")
    (folder / "a.gct").write_text(f"#1.2\t\t\n30\t40\t\n{_tsv(table)}")
    return folder / "a.gct", text_files(folder)[1]


def gct_1_3(folder):
    table = pd.concat([CLINICAL.T, BY_GENE]).rename_axis("id")
    for name in ("a", "b", "c", "d"):
        table.insert(0, name, ["na"] * 4 + [f"{name}{k}" for k in range(30)])
    (folder / "a.gct").write_text(f"#1.3\n30\t40\t4\t4\n{_tsv(table)}")
    return (folder / "a.gct",)


def study_folder(folder):
    people = pd.Index([f"person{k}" for k in range(40)], name="PATIENT_ID")
    samples = pd.DataFrame({"SAMPLE_ID": CLINICAL.index}, people)
    for name, table in (("patient", CLINICAL.set_axis(people)[::-1]), ("sample", samples)):
        comments = "".join(
            "#" + "\t".join(["STRING"] * (table.shape[1] + 1)) + "\n" for _ in range(4)
        )
        (folder / f"data_clinical_{name}.txt").write_text(comments + _tsv(table))
    table = BY_GENE.rename_axis("Hugo_Symbol")
    table.insert(0, "Entrez_Gene_Id", range(30))
    (folder / "data_mrna_seq.txt").write_text(_tsv(table, na_rep="NA"))
    (folder / "data_mrna_seq_zscores_ref_all_samples.txt").write_text(_tsv(table * 2))
    return (folder,)


def annotated(folder=None, sparse=False):
    import anndata
    from scipy.sparse import csr_matrix

    with warnings.catch_warnings(action="ignore"), pd.option_context("future.infer_string", False):
        obs = CLINICAL.astype({"stage": object}).set_axis(CLINICAL.index.astype(object))
        var = pd.DataFrame(index=EXPRESSION.columns.astype(object))
        values = EXPRESSION.to_numpy(copy=True)
        data = anndata.AnnData(csr_matrix(values) if sparse else values, obs, var)
        data.layers["doubled"] = 2 * values
        if folder:
            data.write_h5ad(folder / "a.h5ad")
    return data


def in_memory(folder):
    return (annotated(),)


def h5ad(folder):
    annotated(folder, sparse=True)
    return (folder / "a.h5ad",)


WRITERS = [
    *(text_files, one_table, one_table_with_the_clinical_last, one_table_turned, workbook),
    *(text_named_xls, parquet, one_parquet, series_matrix, gct_1_2, gct_1_3, study_folder),
    *(in_memory, h5ad),
]
