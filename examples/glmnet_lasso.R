# Your own recipe in R: keep the 200 best genes, then fit glmnet's cross-validated lasso.
#
#   sigaudit audit expression.csv clinical.csv --time time --event event \
#       --recipe examples/glmnet_lasso.R --out audit
#
# Copy this file and put your own steps between the two lines below. docs/own-code.md has the details.
suppressMessages({
  library(survival)
  library(glmnet)
})
files <- commandArgs(trailingOnly = TRUE) # training patients, test patients, scores to write
set.seed(as.integer(Sys.getenv("SIGAUDIT_SEED")))
covariates <- seq_len(as.integer(Sys.getenv("SIGAUDIT_COVARIATES")))

read_matrix <- function(path) { # Many times faster than read.csv on a wide table.
  names <- scan(path, "", sep = ",", nlines = 1, na.strings = character(), quiet = TRUE)
  values <- scan(path, sep = ",", skip = 1, quiet = TRUE)
  matrix(values, ncol = length(names), byrow = TRUE, dimnames = list(NULL, names))
}
train <- read_matrix(files[1])
test <- read_matrix(files[2])
y <- Surv(train[, 1] + 1, train[, 2]) # glmnet refuses a time of zero; only the order counts.
x <- train[, -(1:2), drop = FALSE]

# ---- Every step learns from x and y alone. ----
means <- colMeans(x, na.rm = TRUE)
fill <- function(m) replace(m, is.na(m), means[col(m)[is.na(m)]])
x <- fill(x)
centred <- sweep(x, 2, means)
strength <- abs(drop(crossprod(centred, residuals(coxph(y ~ 1))))) / sqrt(colSums(centred^2))
strength[covariates] <- NA
columns <- c(covariates, head(order(-strength, na.last = NA), 200))
fit <- cv.glmnet(x[, columns], y,
  family = "cox", penalty.factor = as.numeric(!columns %in% covariates),
  lambda.min.ratio = 0.1, nlambda = 40
)
risk <- predict(fit, fill(test)[, columns], s = "lambda.min")
# ---- A higher score must mean a higher hazard. ----

writeLines(sprintf("%.15g", risk), files[3])
