# Writes the data and the R results that the tests compare against. Run it from this folder.
#
# veteran.csv is the Veterans' Administration lung cancer trial (Kalbfleisch and Prentice, The
# Statistical Analysis of Failure Time Data, 1980), as R's survival package gives it. The other
# tables are simulated here.
suppressMessages({
  library(survival)
  library(glmnet)
  library(jsonlite)
})
options(warn = 2) # A fit that did not converge is no reference.
set.seed(20270102)
out <- list(versions = list(
  R = as.character(getRversion()),
  survival = as.character(packageVersion("survival")),
  glmnet = as.character(packageVersion("glmnet"))
))
exact <- coxph.control(eps = 1e-11, toler.chol = 1e-13, iter.max = 100)
write.csv(veteran, "veteran.csv", row.names = FALSE)

# Heavy ties and zero times: whole-number times from 0, in a few distinct values.
n <- 120
genes <- round(matrix(rnorm(n * 30), n) + 0.6 * rnorm(n), 3)
colnames(genes) <- paste0("g", 1:30)
tied <- data.frame(
  age = round(rnorm(n, 60, 10), 1), treated = rbinom(n, 1, 0.4),
  site = sample(c("a", "b", "c"), n, TRUE), shift = round(rnorm(n, 0, 0.5), 3), fold = rep(1:5, 24)
)
risk <- with(tied, 0.03 * (age - 60) - 0.5 * treated + genes[, 1:3] %*% c(0.7, -0.5, 0.4))
tied$time <- pmin(floor(5 * rexp(n) / exp(drop(risk))), 12)
tied$event <- rbinom(n, 1, 0.75)
tied <- cbind(tied, genes)
write.csv(tied, "tied.csv", row.names = FALSE)
y <- Surv(tied$time, tied$event)
later <- Surv(tied$time + 1, tied$event) # glmnet refuses a time of zero; only the order counts.

for (ties in c("efron", "breslow")) {
  models <- list(
    plain = y ~ age + treated + g1 + g2,
    offset = y ~ age + treated + g1 + g2 + offset(shift),
    strata = y ~ age + treated + g1 + g2 + strata(site),
    both = y ~ age + treated + g1 + g2 + offset(shift) + strata(site)
  )
  for (name in names(models)) {
    fit <- coxph(models[[name]], tied, ties = ties, control = exact)
    result <- list(coef = coef(fit), se = sqrt(diag(vcov(fit))), loglik = fit$loglik)
    if (name %in% c("plain", "strata")) {
      curve <- survfit(fit, data.frame(t(colMeans(tied[c("age", "treated", "g1", "g2")]))))
      result$baseline <- curve$cumhaz[curve$n.event > 0]
    }
    out$cox[[ties]][[name]] <- result
  }

  null <- coxph(y ~ age + treated, tied, ties = ties, control = exact)
  each <- function(fit_gene) t(apply(genes, 2, fit_gene))
  out$genes[[ties]]$plain <- each(function(g) {
    fit <- coxph(y ~ g, ties = ties, control = exact)
    c(coef(fit), sqrt(vcov(fit)), fit$score)
  })
  out$genes[[ties]]$adjusted <- each(function(g) {
    fit <- coxph(y ~ age + treated + g, tied, ties = ties, init = c(coef(null), 0), control = exact)
    c(coef(fit)[3], sqrt(vcov(fit)[3, 3]), fit$score)
  })

  x <- cbind(age = tied$age, treated = tied$treated, genes)
  penalties <- c(0.2, 0.15, 0.1, 0.05)
  path <- function(...) {
    fit <- glmnet(x, later, "cox", lambda = penalties, cox.ties = ties, control = list(thresh = 1e-14), ...)
    t(as.matrix(coef(fit)))
  }
  out$lasso[[ties]] <- list(
    penalties = penalties, lasso = path(), net = path(alpha = 0.5),
    free = path(penalty.factor = rep(0:1, c(2, 30))), offset = path(offset = tied$shift)
  )
}

# Breslow only: with ties this heavy, glmnet's Efron fit does not converge in every fold.
grid <- glmnet(x, later, "cox", cox.ties = "breslow", nlambda = 40, lambda.min.ratio = 0.1)$lambda
cv <- cv.glmnet(x, later,
  family = "cox", lambda = grid, foldid = tied$fold, cox.ties = "breslow",
  control = list(thresh = 1e-12)
)
out$cv <- list(grid = grid, deviance = cv$cvm, min = cv$lambda.min, one_se = cv$lambda.1se)

# Ridge and the elastic net with more genes than patients, on the first 25 patients.
few <- 1:25
for (alpha in c(0, 0.3, 1)) {
  fit <- glmnet(genes[few, ], later[few], "cox",
    alpha = alpha, lambda = c(3, 1, 0.5, 0.2), cox.ties = "breslow", control = list(thresh = 1e-14)
  )
  out$wide[[as.character(alpha)]] <- as.numeric(coef(fit)[, 4])
}

full <- coxph(reformulate(c("age", "treated", colnames(genes)), "y"), tied)
out$stepwise <- names(coef(step(full, list(lower = ~ age + treated), direction = "backward", trace = 0)))

curve <- survfit(y ~ 1)
out$kaplan_meier <- list(time = curve$time, survival = curve$surv, at_risk = curve$n.risk, se = curve$surv * curve$std.err)
out$logrank_chi2 <- survdiff(y ~ treated, tied)$chisq
both <- concordance(y ~ round(g1) + g2, tied, reverse = TRUE)
out$concordance <- list(
  value = coef(both), se = sqrt(diag(vcov(both))), counts = both$count[, 1:3],
  difference_se = sqrt(drop(c(1, -1) %*% vcov(both) %*% c(1, -1)))
)

# A natural spline with the same knots spans the same columns as a restricted cubic spline.
knots <- quantile(tied$age, c(0.05, 0.35, 0.65, 0.95))
curved <- coxph(y ~ splines::ns(age, knots = knots[2:3], Boundary.knots = knots[c(1, 4)]) + site, tied, control = exact)
out$clinical_risk <- curved$linear.predictors - mean(curved$linear.predictors)

write_json(out, "reference.json", digits = 12, auto_unbox = TRUE)
