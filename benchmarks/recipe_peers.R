# The R side of recipes.py: Rscript recipe_peers.R FOLDER PATIENTS GENES WHAT
arguments <- commandArgs(trailingOnly = TRUE)
folder <- arguments[1]
n <- as.integer(arguments[2])
p <- as.integer(arguments[3])
what <- arguments[4]
x <- matrix(readBin(file.path(folder, "x.bin"), "double", n * p), n, p)
clinical <- read.csv(file.path(folder, "clinical.csv"))

if (what == "coxboost") {
  suppressMessages(library(CoxBoost))
  job <- function() {
    folds <- split(seq_len(n), clinical$fold)
    penalty <- 9 * sum(clinical$event)
    cv <- cv.CoxBoost(clinical$time, clinical$event, x, maxstepno = 100, folds = folds, penalty = penalty)
    fit <- CoxBoost(clinical$time, clinical$event, x, stepno = cv$optimal.step, penalty = penalty)
    coef(fit, scaled = FALSE) / fit$sdx
  }
} else {
  suppressMessages(library(glmnet))
  job <- function() {
    y <- survival::Surv(clinical$time + 1, clinical$event)
    fit <- cv.glmnet(x, y,
      family = "cox", alpha = as.numeric(what == "lasso"), foldid = clinical$fold,
      lambda = scan(file.path(folder, "penalties.txt"), quiet = TRUE), cox.ties = "breslow"
    )
    as.numeric(coef(fit, s = "lambda.min"))
  }
}
seconds <- system.time(answer <- job())[["elapsed"]]
writeBin(c(seconds, unname(answer)), file.path(folder, "answer.bin"))
