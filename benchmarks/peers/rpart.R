# Rscript rpart.R time|score FOLDER classification|regression
# FOLDER holds `kinds` (1 for each categorical column) and `cells` (doubles, column after column, the target last).
library(rpart)
arguments <- commandArgs(TRUE)
kinds <- scan(file.path(arguments[2], "kinds"), quiet = TRUE)
cells <- file.path(arguments[2], "cells")
table <- as.data.frame(matrix(readBin(cells, "double", file.size(cells) / 8), ncol = length(kinds)))
table[] <- lapply(table, function(column) replace(column, is.nan(column), NA))
table[kinds == 1] <- lapply(table[kinds == 1], factor)
names(table)[ncol(table)] <- "y"
classify <- arguments[3] == "classification"
set.seed(1)

if (arguments[1] == "time") {
  weights <- if (length(arguments) > 3) table[[1]]
  if (!is.null(weights)) table[[1]] <- NULL
  control <- rpart.control(minsplit = 20, minbucket = 7, cp = 0, xval = 10, maxcompete = 0, maxsurrogate = 0)
  cat(system.time(rpart(y ~ ., table, weights = weights, control = control))[["elapsed"]])
} else {  # The error rate, the Brier score or squared error, and the leaves, at the cross-validated minimum.
  fold <- (seq_len(nrow(table)) - 1) %% 5
  cat(rowSums(sapply(0:4, function(held) {
    tree <- rpart(y ~ ., table[fold != held, ], cp = 0, xval = 10, maxcompete = 0)
    tree <- prune(tree, cp = tree$cptable[which.min(tree$cptable[, "xerror"]), "CP"])
    predicted <- predict(tree, table[fold == held, ])
    actual <- table$y[fold == held]
    wrong <- if (classify) sum(colnames(predicted)[max.col(predicted, "first")] != actual) else NaN
    if (classify) actual <- outer(as.character(actual), colnames(predicted), "==")
    c(c(wrong, sum((predicted - actual)^2)) / nrow(table), sum(tree$frame$var == "<leaf>") / 5)
  })))
}
