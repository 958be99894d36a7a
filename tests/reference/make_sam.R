# Makes sam.json: Rscript make_sam.R. The matrix is made by a formula, so that it need not be stored.
suppressMessages({
  library(samr)
  library(jsonlite)
})
tied <- read.csv("tied.csv")
n <- nrow(tied)
run <- function(genes) {
  noise <- outer(seq_len(genes), seq_len(n), function(g, i) sin(g * g * 0.37 + i * i * 1.13 + g * i * 0.71))
  x <- (noise + outer((seq_len(genes) %% 40 - 20) / 40 * (seq_len(genes) %% 3 == 0), tied$g1)) *
    (0.2 + (seq_len(genes) * 0.618) %% 1) + 7
  invisible(capture.output({
    fit <- samr(list(x = x, y = tied$time, censoring.status = tied$event),
      resp.type = "Survival", nperms = 30, random.seed = 1
    )
    table <- samr.compute.delta.table(fit)
  }))
  list(
    scores = as.vector(fit$tt), s0 = unname(fit$s0), expected = fit$evo, pi0 = fit$pi0,
    permutations = fit$perms, table = unname(table)
  )
}
versions <- list(R = R.version.string, samr = as.character(packageVersion("samr")))
write_json(list(versions = versions, few = run(90), many = run(600)), "sam.json",
  digits = 10, auto_unbox = TRUE, na = "null"
)
