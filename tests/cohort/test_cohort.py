import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import sigaudit as sa
from sigaudit.cohort.coding import learn_coding
from sigaudit.cohort.covariates import covariate_from_cells
from sigaudit.cohort.outcome import Outcome
from sigaudit.cohort.status import event_meanings
from sigaudit.recipes.training import clinical_model

from cohorts import as_cohort, tables
from oracles import TIED, TIED_GENES, R


def patients_with(**covariates):
    frame = pd.DataFrame(covariates)
    return sa.Patients(np.zeros((len(frame), 1)), frame)


def coding_of(event=None, **covariates):
    patients = patients_with(**covariates)
    ones = np.ones(len(patients))
    return learn_coding(
        patients.covariates, Outcome.checked(ones, ones if event is None else event)
    )


@pytest.mark.parametrize(
    ("event", "censored"),
    [
        ("1", "0"),
        ("1.0", "0.0"),
        ("2", "1"),
        ("Dead", "alive"),
        ("TRUE", "FALSE"),
        ("yes", "No"),
        ("1:DECEASED", "0:ALIVE OR DEAD TUMOR FREE"),
        ("1:Recurred/Progressed", "0:DiseaseFree"),
    ],
)
def test_status_codings(event, censored):
    assert event_meanings([event, censored], "status") == {event: True, censored: False}


@pytest.mark.parametrize(
    ("values", "column"),
    [
        (["0", "1", "2"], "status"),
        (["dead", "not dead"], "status"),
        (["1:Dead", "2:Alive"], "status"),
        (["0", "1"], "censored"),
        (["0", "1"], "OS_cens"),
        (["yes", "no"], "isAlive"),
        (["yes", "no"], "event_free"),
        (["1", "0"], "overall_survival"),
    ],
)
def test_an_ambiguous_status_is_asked_about_and_the_answer_is_taken(values, column):
    with pytest.raises(sa.InputError, match="event_value="):
        event_meanings(values, column)
    meanings = event_meanings(values, column, [values[0]])
    assert [value for value in values if meanings[value]] == values[:1]


def test_words_settle_a_column_named_censored():
    assert event_meanings(["dead", "alive"], "censored") == {"dead": True, "alive": False}


def test_labelled_tables_are_joined_by_label():
    expression, clinical = tables()
    straight = as_cohort(expression, clinical, ["age"], split=True)
    turned = as_cohort(expression, clinical[::-1], ["age"], split=True)
    assert_array_equal(turned.time, straight.time)
    assert_array_equal(turned.is_test, straight.is_test)
    assert_array_equal(turned.patients.covariates[0].values, clinical.age)
    with pytest.raises(sa.InputError, match="P0000"):
        as_cohort(expression, clinical.rename(index={"P0000": "other"}))


def test_arguments_that_could_be_joined_in_two_ways_are_refused():
    expression, clinical = tables()
    turned = clinical[::-1]
    with pytest.raises(sa.InputError, match="different orders"):
        sa.Cohort(expression, turned.time, turned.event.to_numpy())
    numbered = clinical.reset_index().sort_values("age")
    with pytest.raises(sa.InputError, match="different orders"):
        sa.Cohort(expression.reset_index(drop=True), numbered.time, numbered.event)
    by_position = sa.Cohort(expression.to_numpy(), numbered.time, numbered.event)
    assert_array_equal(by_position.time, numbered.time)


def test_masks_and_nullable_columns_are_missing_values_and_dates_are_no_times():
    expression, clinical = tables(missing=0.1)
    masked = np.ma.masked_equal(expression.fillna(-999).to_numpy(), -999)
    for values in (masked, expression.astype("Float64")):
        assert_array_equal(sa.Patients(values).expression, expression)
    with pytest.raises(sa.InputError, match="dates"):
        sa.Cohort(expression, pd.date_range("2020", periods=120), clinical.event)
    with pytest.raises(sa.InputError, match="'censored'"):
        sa.Cohort(expression, clinical.time, clinical.event.rename("censored"))


def test_a_minus_is_a_level_beside_a_plus_and_otherwise_unknown():
    frame = patients_with(er=["+", "-", "++"], site=["a", "-", "b"]).clinical
    assert frame.isna().sum().tolist() == [0, 1]


def test_a_cohort_is_immutable_and_a_subset_shares_its_matrix():
    expression, clinical = tables()
    values = expression.to_numpy().copy()
    cohort = sa.Cohort(values, clinical.time, clinical.event)
    values[:] = 0
    assert_array_equal(cohort.patients.expression, expression)
    assert cohort.take([3, 1]).patients.table is cohort.patients.table
    with pytest.raises(ValueError, match="read-only"):
        cohort.time[0] = 1
    with pytest.raises(AttributeError):
        cohort.outcome = None
    assert not hasattr(cohort.patients, "time")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda x, c: (x.assign(days=c.time * 30.4), c), "gene 'days'.*time"),
        (lambda x, c: (x.assign(alive=1 - c.event), c), "gene 'alive'.*status"),
        (lambda x, c: (x, c.assign(age=c.time / 12)), "covariate 'age'.*time"),
        (lambda x, c: (x, c.assign(age=np.where(c.event, "D", "A"))), "covariate 'age'.*status"),
        (lambda x, c: (x.assign(G3=np.inf), c), "'G3' is infinite"),
        (lambda x, c: (x.assign(G3="high"), c), "only numbers"),
        (lambda x, c: (x.rename(columns={"G1": "G2"}), c), "repeat: 'G2'"),
        (lambda x, c: (x.to_numpy().T, c), "60 patients"),
    ],
)
def test_bad_cohorts(change, message):
    with pytest.raises(sa.InputError, match=message):
        as_cohort(*change(*tables()), ["age"])


def test_the_clinical_model_agrees_with_a_natural_spline_in_r():
    cohort = sa.Cohort(TIED_GENES, TIED.time, TIED.event, TIED[["age", "site"]])
    assert_allclose(clinical_model(cohort).risk(cohort), R["clinical_risk"], atol=1e-8)


@pytest.mark.parametrize(("events", "parameters"), [(39, 3), (40, 4), (50, 5)])
def test_splines_have_as_many_knots_as_the_events_allow(events, parameters):
    assert coding_of(np.arange(120) < events, **tables()[1][["age", "stage"]]).width == parameters


def test_spellings_of_a_level_are_one_level():
    stage = covariate_from_cells(
        "s", ["Stage IIA", "stage iia", "IIA", "Stage I"], categorical=False
    )
    assert stage.values.tolist() == [1, 1, 1, 0]


@pytest.mark.parametrize(
    ("cells", "unknown"),
    [(["0", "1", "x"], 1), (["N0", "N1", "NX"], 1), (["X", "Y"], 0), (["TX", "NY", "CA"], 0)],
)
def test_the_x_of_staging_is_unknown(cells, unknown):
    assert np.isnan(covariate_from_cells("n", cells, categorical=False).values).sum() == unknown


def test_rare_and_unseen_levels_get_the_average_and_not_the_reference():
    design = coding_of(site=["a"] * 30 + ["b"] * 10 + ["c"]).design(
        patients_with(site=list("aBcd"))
    )
    assert_allclose(design.ravel(), [0, 1, 0.25, 0.25])


def test_rare_levels_are_pooled_when_together_they_are_common():
    assert coding_of(site=["c"] * 30 + ["a", "b"] * 3).terms[0].groups == (("c",), ("a", "b"))


def test_a_rare_or_unseen_grade_counts_as_the_nearest():
    design = coding_of(grade=[1, 2, 3] * 10 + [4]).design(patients_with(grade=[0, 2, 3, 4]))
    assert design.tolist() == [[0, 0], [1, 0], [0, 1], [0, 1]]


@pytest.mark.parametrize(("patients", "groups"), [(6, ((1, 3), (2,))), (20, ((1,), (2,), (3,)))])
def test_a_small_level_without_events_joins_the_lowest_risk_and_a_large_one_stays(patients, groups):
    event = [0] * patients + [1, 1, 1, 0] * 5 + [1, 0, 0, 0] * 5
    assert coding_of(event, grade=[1] * patients + [2] * 20 + [3] * 20).terms[0].groups == groups
