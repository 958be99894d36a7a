# Makes objects.rda, matrix.rds, frame.rds and expression_set.rds: Rscript make_objects.R
suppressMessages(library(Biobase))
tied <- read.csv("tied.csv")[1:40, ]
rownames(tied) <- sprintf("P%02d", 1:40)
values <- t(as.matrix(tied[paste0("g", 1:12)]))
values[2, 3] <- NA
clinical <- data.frame(tied[c("time", "age")], site = factor(tied$site), event = tied$event == 1)
save(values, clinical, file = "objects.rda")
saveRDS(values, "matrix.rds")
saveRDS(clinical, "frame.rds", compress = "xz")
saveRDS(ExpressionSet(values, AnnotatedDataFrame(clinical)), "expression_set.rds")
