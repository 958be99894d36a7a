"""Ids, outcomes, genes and scales as real downloads have them."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import sigaudit as sa

from cohorts import tables, write

EXPRESSION, CLINICAL = tables(patients=40, genes=50)
RNG = np.random.default_rng(0)
COUNTS = (EXPRESSION * 0 + RNG.poisson(RNG.lognormal(3, 2.5, 50), EXPRESSION.shape)).astype(int)


@pytest.fixture
def read(tmp_path):
    def read(expression=EXPRESSION, clinical=CLINICAL, **options):
        options = {"time": "time", "event": "event", **options}
        return sa.read_cohort(*write(tmp_path, expression, clinical), **options)

    return read


def log_of(cohort):
    return " ".join(note.text for note in cohort.log)


def with_cells(column, *cells):
    return CLINICAL.assign(**{column: [*cells, *CLINICAL[column][len(cells) :]]})


def test_rows_are_joined_by_id_and_the_rest_is_counted(read):
    cohort = read(EXPRESSION[::-1][:-2], CLINICAL[:-3])
    assert cohort.ids == list(CLINICAL.index[2:-3])
    assert_array_equal(cohort.patients.expression, EXPRESSION[2:-3])
    assert "3 expression samples with no clinical data" in log_of(cohort)
    assert "2 clinical rows with no expression data: 'P0000', 'P0001'" in log_of(cohort)


@pytest.mark.parametrize(
    ("sample", "patient"),
    [("TCGA.AA.{:04d}.01A", "TCGA-AA-{:04d}"), ("X1{:03d}", "1{:03d}"), ("0{:02d}", "0{:02d}")],
)
@pytest.mark.parametrize("turned", [False, True])
def test_ids_that_r_has_changed(sample, patient, turned, tmp_path):
    ids = [patient.format(row) for row in range(40)]
    expression = EXPRESSION.set_axis([sample.format(row) for row in range(40)])[::-1]
    paths = write(
        tmp_path, expression.T if turned else expression, CLINICAL.set_axis(ids).rename_axis("id")
    )
    cohort = sa.read_cohort(*paths, time="time", event="event")
    assert cohort.ids == ids
    assert_array_equal(cohort.patients.expression, EXPRESSION)


def test_row_numbers_are_never_a_join(read):
    with pytest.raises(sa.InputError, match="share no patient ids"):
        read(EXPRESSION.reset_index(drop=True), CLINICAL.reset_index())


def test_ids_that_fit_both_ways_round_are_asked_about(read):
    numbers = pd.Index(range(100, 140), name="id")
    expression = EXPRESSION.set_axis(numbers).set_axis(range(100, 150), axis=1)
    with pytest.raises(sa.InputError, match="genes_in="):
        read(expression, CLINICAL.set_axis(numbers))
    assert len(read(expression, CLINICAL.set_axis(numbers), genes_in="rows").genes) == 50


@pytest.mark.parametrize("by_sample", [False, True])
def test_one_tumour_a_patient_and_no_normals(read, by_sample):
    kinds = {0: ["11A", "01B", "01A"], 1: ["03A"], 2: ["06A", "10A"], 3: ["11A"], 4: ["06A", "01A"]}
    samples = [f"TCGA-AA-000{patient}-{kind}" for patient in kinds for kind in kinds[patient]]
    ids = samples if by_sample else sorted({sample[:12] for sample in samples})
    clinical = pd.DataFrame({"time": [int(text[11]) + 1 for text in ids], "event": 1}, ids)
    cohort = read(EXPRESSION[:9].set_axis(samples), clinical)
    assert cohort.time.tolist() == [1, 2, 3, 5]
    assert_array_equal(cohort.patients.expression, EXPRESSION.iloc[[2, 3, 4, 8]])


def test_a_patient_twice(read):
    assert len(read(clinical=pd.concat([CLINICAL, CLINICAL[:3]]))) == 40
    with pytest.raises(sa.InputError, match="several rows for 'P0000'"):
        read(clinical=pd.concat([CLINICAL, CLINICAL[:1].assign(time=99)]))
    with pytest.raises(sa.InputError, match="more than one sample for 'P0000'"):
        read(pd.concat([EXPRESSION, EXPRESSION[:1]]))


def test_status_one_and_two_is_logged(read):
    ids = list("abcdef")
    clinical = pd.DataFrame({"time": range(1, 7), "event": [2, 1, 2, 2, 1, 2]}, ids)
    cohort = read(pd.DataFrame({"x": [2, 0, 3, 1, 5, 1]}, ids), clinical)
    assert sa.screen(cohort).coef["x"] == pytest.approx(-0.09883, abs=1e-5)
    assert "'2' means the event" in log_of(cohort)


def test_missing_outcomes_are_dropped_and_a_zero_time_is_kept(read):
    cohort = read(
        clinical=with_cells("time", "[Not Available]", "[Discrepancy]", "--", "NA", "", 0)
    )
    assert (cohort.ids[0], cohort.time[0]) == ("P0005", 0)
    assert "5 patients with no time or no status" in log_of(cohort)


def test_negative_times(read):
    with pytest.raises(sa.InputError, match="negative for 'P0000'"):
        read(clinical=with_cells("time", -1))
    assert len(read(clinical=with_cells("time", -1), drop_negative_times=True)) == 39


def test_text_among_a_covariates_numbers(read):
    clinical = with_cells("age", ">89", "na", 999)
    with pytest.raises(sa.InputError, match="'>89'"):
        read(clinical=clinical, covariates=["age"])
    assert len(read(clinical=clinical, covariates=["age"], unknown=[">89", 999])) == 37


def test_a_split_in_other_words(read):
    clinical = CLINICAL.assign(set=(CLINICAL["set"] == "test").astype(int))
    with pytest.raises(sa.InputError, match="test_value="):
        read(clinical=clinical, split="set")
    assert_array_equal(
        read(clinical=clinical, split="set", test_value="1").is_test, clinical["set"]
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"clinical": CLINICAL.assign(time=CLINICAL.time.where(CLINICAL.event == 1))}, "censored"),
        ({"clinical": with_cells("time", "03/04/2010")}, "'P0000' it is '03/04/2010'"),
        ({"clinical": CLINICAL.assign(event=0)}, "no events"),
        ({"time": "times"}, "Did you mean 'time'"),
        ({"covariates": ["TIME"]}, "leak"),
        ({"expression": EXPRESSION.assign(Time=1.0)}, "leak"),
        ({"expression": COUNTS.assign(days=CLINICAL.time * 30)}, "leak"),
        ({"expression": EXPRESSION.abs() * 15}, "transform="),
        ({"transform": "log2"}, "Cannot take logarithms"),
        ({"event_value": "dead"}, "'dead' is not in 'event'"),
        ({"colour": "red"}, "no such setting"),
    ],
)
def test_refusals(read, arguments, message):
    with pytest.raises(sa.InputError, match=message):
        read(**arguments)


def test_counts_become_log_cpm_with_the_library_size_of_all_genes(read, tmp_path):
    expected = np.log2(COUNTS.div(COUNTS.sum(axis=1), axis=0) * 1e6 + 1)
    assert_allclose(read(COUNTS.assign(__no_feature=10**6)).patients.expression, expected)
    (tmp_path / "genes.txt").write_text("g7\nG3\nABSENT\n")
    listed = read(COUNTS, genes=tmp_path / "genes.txt")
    assert_allclose(listed.patients.expression, expected[["G3", "G7"]])
    assert "Not measured: 'ABSENT'" in log_of(listed)


def test_intensities_are_logged_once(read):
    logged = np.log2(COUNTS * 1.25 + 1)
    assert_allclose(read(COUNTS * 1.25).patients.expression, logged)
    assert_allclose(read(logged).patients.expression, logged)
    assert_allclose(read(COUNTS, transform="none").patients.expression, COUNTS)


def test_a_signature_refuses_data_on_another_scale(read):
    signature = sa.recipes.TopGenes(k=2).fit(read(COUNTS))
    assert signature.preparation.transform == "log2-cpm"
    with pytest.raises(sa.InputError, match="log2-cpm"):
        signature.risk(read(COUNTS, transform="none"))


def test_repeated_genes_are_averaged_but_dates_are_not(read):
    names = ["RCAN1", "1-Mar", "RCAN1", "1-Mar", "NKX2-1", "empty"]
    cohort = read(EXPRESSION.iloc[:, :6].assign(G5=np.nan).set_axis(names, axis=1))
    assert cohort.genes == ("RCAN1", "1-Mar", "1-Mar (2)", "NKX2-1")
    assert_allclose(cohort.patients.expression.RCAN1, (EXPRESSION.G0 + EXPRESSION.G2) / 2)
    assert "into dates" in log_of(cohort)
    assert "1 gene with no values" in log_of(cohort)


def test_values_missing_below_a_detection_limit_are_filled_at_the_floor(read):
    levels = EXPRESSION + np.linspace(4, 10, 50)
    at_random = levels.mask(np.random.default_rng(1).random(levels.shape) < 0.2)
    assert read(at_random).patients.table.preparation.fill == "mean"
    detected = levels.where(levels > 5)
    signature = sa.recipes.TopGenes(k=5).fit(read(detected))
    # The floor is one patient's value, so a signature holds it rounded to a tenth here.
    assert_allclose(signature.fill, detected[list(signature.genes)].min().round(1))


def test_test_patients_do_not_choose_the_scale_or_the_fill(read):
    levels = EXPRESSION + np.linspace(4, 10, 50)
    detected = levels.where(levels > 5)
    detected.iloc[0, :2] = 0, 500
    preparation = read(detected, split="set").patients.table.preparation
    assert (preparation.transform, preparation.fill) == ("none", "floor")


def test_a_third_value_in_a_split_is_not_taken_for_training(read):
    with pytest.raises(sa.InputError, match="relabel"):
        read(clinical=with_cells("set", "excluded"), split="set", test_value="test")
