# The R side of speed.py: Rscript peers.R FOLDER PATIENTS GENES REPEATS
suppressMessages({
  library(survival)
  library(glmnet)
})
arguments <- commandArgs(trailingOnly = TRUE)
folder <- arguments[1]
n <- as.integer(arguments[2])
p <- as.integer(arguments[3])
repeats <- as.integer(arguments[4])
x <- matrix(readBin(file.path(folder, "x.bin"), "double", n * p), n, p)
clinical <- read.csv(file.path(folder, "clinical.csv"))
y <- Surv(clinical$time + 1, clinical$event) # glmnet refuses a time of zero.
z <- as.matrix(clinical[grep("^z", names(clinical))])
control <- coxph.control()

fit_last <- function(design, start = NULL) {
  fit <- coxph.fit(design, y, NULL, NULL, start, control, NULL, "efron", NULL, resid = FALSE)
  fit$coefficients[ncol(design)]
}

# Score tests by matrix products, then cv.glmnet. Both with Breslow's ties, glmnet's default.
rebuild <- function() {
  times <- sort(unique(y[y[, 2] == 1, 1]))
  deaths <- tabulate(match(y[y[, 2] == 1, 1], times), length(times))
  block <- findInterval(y[, 1], times)
  at_risk <- rev(cumsum(rev(tabulate(block, length(times)))))
  hazard <- c(0, cumsum(deaths / at_risk))[block + 1]
  sums <- t(rowsum(x, block)[as.character(seq_along(times)), , drop = FALSE])
  for (k in rev(seq_along(times))[-1]) sums[, k] <- sums[, k] + sums[, k + 1]
  variance <- crossprod(x^2, hazard) - sums^2 %*% (deaths / at_risk^2)
  best <- order(-crossprod(x, y[, 2] - hazard)^2 / variance)[1:200]
  fit <- cv.glmnet(x[, best], y, family = "cox", foldid = clinical$fold, cox.ties = "breslow")
  replace(numeric(p), best, as.numeric(coef(fit, s = "lambda.min")))
}

jobs <- list(
  genes = function() vapply(seq_len(p), function(j) fit_last(x[, j, drop = FALSE]), 0),
  adjusted = function() {
    start <- c(coef(coxph(y ~ z)), 0)
    vapply(seq_len(p), function(j) fit_last(cbind(z, x[, j]), start), 0)
  },
  rebuild = rebuild
)
for (name in names(jobs)) {
  seconds <- numeric(repeats)
  for (k in seq_len(repeats)) seconds[k] <- system.time(answer <- jobs[[name]]())[["elapsed"]]
  writeBin(c(median(seconds), answer), file.path(folder, paste0(name, ".bin")))
}
