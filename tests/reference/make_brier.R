# Makes brier.json: Rscript make_brier.R.
library(survival)
d <- read.csv("tied.csv")
d$risk <- round(0.03 * d$age + 0.4 * d$g1, 1)
jsonlite::write_json(list(
  versions = list(R = R.version.string, survival = as.character(packageVersion("survival"))),
  brier = brier(coxph(Surv(time, event) ~ risk, d, ties = "breslow"), times = 4)$brier
), "brier.json", digits = 12, auto_unbox = TRUE)
