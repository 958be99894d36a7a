"""Real cohorts, from the SurvSet package. Their times are in years."""

from functools import cache

import sigaudit as sa

# Each study's table in SurvSet, and how many of its first patients are that study's.
STUDIES = {
    "Rosenwald 2002, lymphoma": ("DLBCL", None),
    "van de Vijver 2002, breast": ("DBCD", None),
    "Lenz 2008, lymphoma (CHOP)": ("chop", 181),
}


@cache
def real_cohort(study):
    from SurvSet.data import SurvLoader

    name, patients = STUDIES[study]
    table = SurvLoader().load_dataset(name)["df"].reset_index(drop=True)[:patients]
    return sa.Cohort(table.filter(regex="^num_"), table["time"], table["event"])
