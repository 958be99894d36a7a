# Makes validation.json: Rscript make_validation.R
suppressMessages({
  library(survival)
  library(riskRegression)
  library(metafor)
  library(jsonlite)
})
d <- read.csv("tied.csv")
d$risk <- round(0.03 * d$age + 0.4 * d$g1, 1) # with ties
d$other <- d$g2
d$chance <- plogis(d$risk - 2.2)
at <- 7.5 # between the times, which are whole numbers, and tie across events and censorings
scored <- Score(list(a = d$chance, b = plogis(d$other)), Hist(time, event) ~ 1, d, times = at,
  conservative = FALSE, null.model = FALSE
)
uno <- function(...) {
  fit <- concordance(Surv(time, event) ~ risk, d, reverse = TRUE, timewt = "n/G2", ...)
  list(value = unname(fit$concordance), se = sqrt(fit$var))
}
fit <- coxph(Surv(time, event) ~ risk, d)
within <- concordance(Surv(time, event) ~ risk + strata(site), d, reverse = TRUE)
pooled <- rma(c(0.2, 0.9, 0.5, 0.45), sei = c(0.1, 0.2, 0.15, 0.12), method = "DL", test = "knha")
names <- c("survival", "riskRegression", "metafor")
write_json(list(
  versions = c(R = R.version.string, sapply(names, \(p) as.character(packageVersion(p)), simplify = FALSE)),
  at = at,
  auc = as.list(scored$AUC$score[1, c("AUC", "se")]),
  auc_gain = as.list(scored$AUC$contrasts[1, c("delta.AUC", "se")]),
  brier = as.list(scored$Brier$score[1, c("Brier", "se")]),
  uno = uno(), uno_until = uno(ymax = 7),
  slope = c(coef(fit), sqrt(vcov(fit))), zph = cox.zph(fit)$table[1, 1],
  survival = summary(survfit(fit, newdata = d[1:5, ]), times = c(3, 7))$surv,
  within = c(within$concordance, sqrt(within$var)),
  logrank = survdiff(Surv(time, event) ~ treated + strata(site), d)$chisq,
  pooled = c(pooled$b, pooled$ci.lb, pooled$ci.ub, pooled$tau2)
), "validation.json", digits = 12, auto_unbox = TRUE)
