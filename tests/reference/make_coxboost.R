# CoxBoost's results on tied.csv. Run it from this folder; CoxBoost 1.4 needs R 4.3.
suppressMessages({
  library(CoxBoost)
  library(jsonlite)
})
tied <- read.csv("tied.csv")
genes <- as.matrix(tied[paste0("g", 1:30)])
per_unit <- function(x, ...) {
  fit <- CoxBoost(tied$time, tied$event, x, stepno = 40, ...)
  unname(coef(fit, scaled = FALSE) / fit$sdx)
}
folds <- split(seq_len(nrow(tied)), tied$fold)
cv <- cv.CoxBoost(tied$time, tied$event, genes, maxstepno = 60, K = 5, folds = folds, penalty = 300)
write_json(list(
  versions = list(R = as.character(getRversion()), CoxBoost = as.character(packageVersion("CoxBoost"))),
  default = per_unit(genes),
  penalty_200 = per_unit(genes, penalty = 200),
  mandatory = per_unit(cbind(treated = tied$treated, genes), unpen.index = 1),
  cv = list(mean_loglik = cv$mean.logplik, steps = cv$optimal.step)
), "coxboost.json", digits = 12, auto_unbox = TRUE)
