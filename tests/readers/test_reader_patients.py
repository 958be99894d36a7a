import json
import shlex

import numpy as np
import pandas as pd
import pytest

import sigaudit as sa
from sigaudit.cli.main import main

from cohorts import tables, write

EXPRESSION, CLINICAL = tables(patients=60, genes=20)
DAYS = (CLINICAL.time * 30).round()
STARTS = pd.Series(pd.date_range("2009-01-03", periods=60, freq="11D"), CLINICAL.index)


def read(folder, clinical, **options):
    files = write(folder, EXPRESSION, clinical)
    return sa.read_cohort(*files, **{"time": "time", "event": "event", **options})


def two_columns():
    dead = CLINICAL.event == 1
    return pd.DataFrame(
        {
            "vital_status": np.where(dead, "Dead", "Alive"),
            "days_to_birth": -CLINICAL.age * 365,
            "days_to_death": DAYS.where(dead),
            "days_to_last_follow_up": DAYS.where(~dead, 3).mask(dead & (DAYS > 100)),
        },
        CLINICAL.index,
    )


def test_two_time_columns_are_combined_and_one_of_them_alone_is_refused(tmp_path):
    outcome = {"time": "days_to_death", "event": "vital_status"}
    cohort = read(tmp_path, two_columns(), **outcome, censored_time="days_to_last_follow_up")
    assert cohort.time.tolist() == DAYS.tolist()
    with pytest.raises(sa.InputError, match="censored_time="):
        read(tmp_path, two_columns(), **outcome)


@pytest.mark.parametrize(
    "form",
    [
        "%Y-%m-%d",
        "%d/%m/%Y",
        "%m/%d/%Y",
        "%d.%m.%Y",
        "%d-%b-%Y",
        "%B %d, %Y",
        "%Y%m%d",
        "%Y-%m-%d %H:%M:%S",
    ],
)
def test_dates_in_any_one_spelling(tmp_path, form):
    dates = {"start": STARTS, "time": STARTS + pd.to_timedelta(DAYS, "D")}
    cohort = read(
        tmp_path,
        CLINICAL.assign(**{k: v.dt.strftime(form) for k, v in dates.items()}),
        start="start",
    )
    assert cohort.time.tolist() == DAYS.tolist()
    assert cohort.patients.table.preparation.time_unit == "days"


@pytest.mark.parametrize(("order", "days"), [("day-first", 2), ("month-first", 61)])
def test_a_date_that_could_be_two_is_asked_about(tmp_path, order, days):
    clinical = CLINICAL.assign(start="03/04/2010", time="05/04/2010")
    with pytest.raises(sa.InputError, match="dates='day-first'"):
        read(tmp_path, clinical, start="start")
    assert set(read(tmp_path, clinical, start="start", dates=order).time) == {days}


def test_dates_without_a_start_or_in_mixed_orders_are_refused(tmp_path):
    clinical = CLINICAL.assign(start="13/04/2010", time="04/23/2011")
    with pytest.raises(sa.InputError, match="start="):
        read(tmp_path, clinical)
    with pytest.raises(sa.InputError, match="same form"):
        read(tmp_path, clinical, start="start")


def test_a_horizon_censors_later_events_and_keeps_one_on_it(tmp_path):
    horizon = CLINICAL.time[CLINICAL.event == 1].sort_values().iloc[15]
    cohort = read(tmp_path, CLINICAL, horizon=horizon)
    assert cohort.time.tolist() == CLINICAL.time.clip(upper=horizon).tolist()
    assert cohort.event.tolist() == ((CLINICAL.event == 1) & (CLINICAL.time <= horizon)).tolist()


@pytest.mark.parametrize(
    ("rules", "query"),
    [
        ("stage=ii, Stage III", "stage != 'I'"),
        (["Stage != I", "age>=58.5"], "stage != 'I' and age >= 58.5"),
        ("age<60", "age < 60"),
    ],
)
def test_patients_are_filtered_and_an_unknown_value_meets_no_rule(tmp_path, rules, query):
    clinical = CLINICAL.copy()
    clinical.loc[clinical.index[:6], ["stage", "age"]] = np.nan
    assert read(tmp_path, clinical, where=rules).ids == clinical[6:].query(query).index.tolist()


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("time>1", "their outcome"),
        ("stage=IV", "not in 'stage'"),
        ("stage>1", "not one"),
        ("stage", "a rule"),
        ("age>900", "No sample"),
    ],
)
def test_a_bad_filter_is_refused(tmp_path, rule, message):
    with pytest.raises(sa.InputError, match=message):
        read(tmp_path, CLINICAL, where=rule)


def paired():
    """Twenty patients, each with a normal sample, a metastasis and a primary tumour."""
    clinical = CLINICAL.iloc[np.arange(60) // 3].set_axis(CLINICAL.index)
    kinds = ["Solid Tissue Normal", "Metastatic", "Primary Tumor"] * 20
    return clinical.assign(**{"patient id": np.arange(60) // 3, "sample_type": kinds})


def test_one_tumour_is_kept_for_each_patient(tmp_path):
    assert read(tmp_path, paired()).ids == CLINICAL.index[2::3].tolist()
    assert (
        read(tmp_path, paired(), where="sample_type!=Primary Tumor").ids
        == CLINICAL.index[1::3].tolist()
    )
    renamed = paired().rename(columns={"patient id": "who"}).drop(columns="sample_type")
    assert read(tmp_path, renamed, patient="who").ids == CLINICAL.index[::3].tolist()
    with pytest.raises(sa.InputError, match="outcomes differ"):
        read(tmp_path, paired().assign(time=CLINICAL.time))


def test_inspect_finds_the_outcome_and_its_command_runs(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = [str(path) for path in write(tmp_path, EXPRESSION, two_columns()[3:])]
    assert main(["inspect", *files, "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert (found["cohort"]["patients"], found["cohort"]["events"], found["cohort"]["genes"]) == (
        57,
        None,
        20,
    )
    assert found["likely_outcomes"][0]["options"]["censored_time"] == "days_to_last_follow_up"
    assert (
        main([*shlex.split(found["command"])[1:], "--effort", "quick", "--recipe", "top-genes:k=2"])
        == 0
    )
    assert sa.load_result("audit").to_dict()["cohort"]["events"] == CLINICAL.event[3:].sum()


def test_the_flow_accounts_for_every_sample_and_is_in_the_report(tmp_path):
    clinical = paired()[:-1].assign(age=lambda c: c.age.mask(c["patient id"] == 1))
    clinical.loc[clinical["patient id"] == 2, "event"] = np.nan
    files = write(tmp_path, EXPRESSION, clinical)
    options = {"time": "time", "event": "event", "covariates": "age", "where": "patient id>0"}
    found = sa.inspect(*files, **options).to_dict()
    assert [step["remaining"] for step in found["cohort"]["flow"]] == [60, 59, 56, 37, 19, 18, 17]
    cohort = sa.read_cohort(*files, **options)
    assert found["follow_up"]["longest"] == cohort.time.max()
    page = sa.screen_report(cohort, permutations=19).to_html()
    assert "Left out 18 further samples" in page


def test_what_is_left_of_row_numbers_never_beats_real_ids(tmp_path):
    EXPRESSION.reset_index().drop(3).to_csv(tmp_path / "x.csv")
    CLINICAL[::-1].reset_index().drop(5).to_csv(tmp_path / "c.csv")
    cohort = sa.read_cohort(tmp_path / "x.csv", tmp_path / "c.csv", time="time", event="event")
    assert cohort.time.tolist() == CLINICAL.time[cohort.ids].tolist()


@pytest.mark.parametrize("name", ["RFStime", "PFS_years", "x17"])
def test_a_second_endpoint_is_never_a_gene(tmp_path, name):
    earlier = (CLINICAL.time * np.where(np.arange(60) % 3, 1, 0.37) / 12).round(4)
    expression = pd.concat([earlier.rename(name), EXPRESSION], axis=1)
    with pytest.raises(sa.InputError, match="looks like an outcome"):
        sa.read_cohort(*write(tmp_path, expression, CLINICAL), time="time", event="event")
    files = write(tmp_path, expression, CLINICAL)
    assert len(sa.read_cohort(*files, time="time", event="event", first_gene="G0").genes) == 20


@pytest.mark.parametrize("ids", ["id", "", "MRN"])
def test_one_table_with_every_patient_twice_is_refused(tmp_path, ids):
    table = CLINICAL.join(EXPRESSION).set_axis(np.arange(60) * 7 + 100).rename_axis(ids)
    pd.concat([table, table]).to_csv(tmp_path / "a.csv")
    with pytest.raises(sa.InputError, match="more than one sample"):
        sa.read_cohort(tmp_path / "a.csv", time="time", event="event")


@pytest.mark.parametrize(
    ("columns", "options", "message"),
    [
        ({"event": CLINICAL.event.replace(0, np.nan)}, {}, "If blank means censored"),
        ({"time": 20160111}, {}, "seems to hold dates"),
        ({"start": 200903, "time": 201601}, {"start": "start"}, "not a clear date"),
    ],
)
def test_outcomes_that_would_be_misread_are_refused(tmp_path, columns, options, message):
    with pytest.raises(sa.InputError, match=message):
        read(tmp_path, CLINICAL.assign(**columns), **options)


def test_a_tumour_is_not_taken_for_normal_tissue(tmp_path):
    kinds = ["AML, normal karyotype", "abnormal", "Tumor (adjacent to normal)", "Non-Tumor Tissue"]
    assert len(read(tmp_path, CLINICAL.assign(tissue=kinds * 15))) == 45
    assert len(read(tmp_path, CLINICAL.assign(tissue=kinds * 15), keep_normals=True)) == 60
