# The peers in R: Rscript peers.R FOLDER PATIENTS GENES KEY PEER
arguments <- commandArgs(trailingOnly = TRUE)
setwd(arguments[1])
n <- as.integer(arguments[2])
p <- as.integer(arguments[3])
key <- arguments[4]
suppressMessages({
  library(survival)
  library(arguments[5], character.only = TRUE)
})
x <- matrix(readBin("x.bin", "double", n * p), n, p)
d <- read.csv("table.csv")
y <- Surv(d$time, d$event)
z <- as.matrix(d[grep("^z", names(d))])
given <- sapply(sub(".txt", "", dir(pattern = "txt$")), simplify = FALSE, function(name) {
  drop(as.matrix(read.table(paste0(name, ".txt"))))
})
control <- coxph.control()
at <- 0.65

cox <- function(design, y, start = NULL) {
  coxph.fit(design, y, NULL, NULL, start, control, NULL, "efron", NULL, resid = FALSE)$coefficients
}

# Score tests of all genes by matrix products, with Breslow's ties.
best_genes <- function(x, y, count) {
  times <- sort(unique(y[y[, 2] == 1, 1]))
  deaths <- tabulate(match(y[y[, 2] == 1, 1], times), length(times))
  block <- findInterval(y[, 1], times)
  at_risk <- rev(cumsum(rev(tabulate(block, length(times)))))
  hazard <- c(0, cumsum(deaths / at_risk))[block + 1]
  sums <- t(rowsum(x, block)[as.character(seq_along(times)), , drop = FALSE])
  for (k in rev(seq_along(times))[-1]) sums[, k] <- sums[, k] + sums[, k + 1]
  variance <- crossprod(x^2, hazard) - sums^2 %*% (deaths / at_risk^2)
  order(-crossprod(x, y[, 2] - hazard)^2 / variance)[seq_len(count)]
}

tuned <- function(x, y, fold, ...) {
  fit <- cv.glmnet(x, y, family = "cox", foldid = fold, cox.ties = "breslow", ...)
  as.numeric(coef(fit, s = "lambda.min"))
}

screen_lasso <- function(x, y, fold) {
  best <- best_genes(x, y, 200)
  replace(numeric(p), best, tuned(x[, best], y, fold))
}

rebuild <- function(number) {
  r <- given$rebuilds[given$rebuilds[, 1] == number, ]
  screen_lasso(x[r[, 2], ], Surv(r[, 3], r[, 4]), r[, 5])
}

rho2 <- function(score) {
  score <- score - mean(score)
  gain <- function(a) (1 - a) * digamma(1) + lgamma(a) + log(mean(exp(-a * score)))
  1 - exp(-2 * optimize(gain, c(1e-3, 2))$objective)
}

optimism_set <- function() {
  draw <- function(genes, real) {
    x <- cbind(rbinom(n, 1, 0.5), rbinom(n, 1, 0.4), matrix(rnorm(n * genes), n))
    risk <- 0.8 * rowSums(x[, 1:2]) + 0.2 * rowSums(x[, 2 + real])
    death <- 5 * sqrt(rexp(n) / exp(risk))
    follow_up <- runif(n, 0, 8)
    list(x = x, y = Surv(pmin(death, follow_up), death < follow_up))
  }
  training <- draw(p, 1:10)
  best <- best_genes(training$x[, -(1:2)], training$y, 20)
  blocks <- function(x, b) {
    c(rho2(x[, -(1:2)] %*% b[-(1:2)]), rho2(x[, 1:2] %*% b[1:2]), rho2(x[, -(1:2)] %*% (b[-(1:2)] * (best <= 10))))
  }
  design <- training$x[, c(1:2, 2 + best)]
  weights <- cox(design, training$y)
  needed <- union(1:10, best)
  tests <- replicate(50, {
    test <- draw(length(needed), 1:10)
    x <- test$x[, c(1:2, 2 + match(best, needed))]
    score <- x[, -(1:2)] %*% weights[-(1:2)]
    c(blocks(x, cox(x, test$y)), rho2(max(cox(cbind(x[, 1:2], score), test$y)[3], 0) * score))
  })
  c(blocks(design, weights)[1], mean(tests[1, ]))
}

scored <- function(metric) {
  Score(list(plogis(x[, 1])), Hist(time, event) ~ 1, d, metrics = metric, times = at, null.model = FALSE)
}

job <- switch(key,
  genes = function() vapply(seq_len(p), function(j) cox(x[, j, drop = FALSE], y), 0),
  adjusted = function() {
    start <- c(cox(z, y), 0)
    vapply(seq_len(p), function(j) cox(cbind(z, x[, j]), y, start)[6], 0)
  },
  sam = {
    shuffled <- t(x[given$order, ])
    function() sort(samr:::cox.func(shuffled, d$time, d$event, s0 = given$fudge)$tt)
  },
  path = function() glmnet(x, y, family = "cox", lambda = given$penalties, cox.ties = "breslow")$beta[, 51],
  lasso = function() tuned(x, y, given$fold, lambda = given$penalties),
  ridge = function() tuned(x, y, given$fold, lambda = given$penalties, alpha = 0),
  coxboost = function() {
    penalty <- 9 * sum(d$event)
    folds <- split(seq_len(n), given$fold)
    cv <- cv.CoxBoost(d$time, d$event, x, maxstepno = 100, folds = folds, penalty = penalty)
    fit <- CoxBoost(d$time, d$event, x, stepno = cv$optimal.step, penalty = penalty)
    coef(fit, scaled = FALSE) / fit$sdx
  },
  `screen-lasso` = function() screen_lasso(x, y, given$fold),
  audit = {
    final <- suppressWarnings(rebuild(0))
    function() {
      for (number in seq_len(max(given$rebuilds[, 1]))) rebuild(number)
      final
    }
  },
  optimism = function() apply(replicate(60, optimism_set()), 1, median),
  cox = function() cox(x, Surv(d$time, d$event)),
  harrell = function() concordancefit(y, x[, 1], reverse = TRUE, timefix = FALSE)$concordance,
  uno = function() {
    concordancefit(y, x[, 1], reverse = TRUE, timewt = "n/G2", ymax = at, timefix = FALSE)$concordance
  },
  auc = function() scored("auc")$AUC$score$AUC,
  brier = function() scored("brier")$Brier$score$Brier,
  curve = function() tail(survfitKM(factor(rep(1, n)), y)$surv, 1),
  logrank = function() survival:::survdiff.fit(y, factor(x[, 1] > 0), rho = 0) |> with((observed[1] - expected[1])^2 / var[1])
)

set.seed(1)
seconds <- c()
while (length(seconds) < 4 || sum(seconds[-1]) < 1) {
  start <- Sys.time()
  answer <- suppressWarnings(job())
  seconds <- c(seconds, as.numeric(Sys.time() - start, units = "secs"))
  if (seconds[1] > 2) break
}
writeBin(c(median(tail(seconds, max(length(seconds) - 1, 1))), unname(answer)), "answer.bin")
