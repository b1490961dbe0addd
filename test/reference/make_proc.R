# Writes proc.json: pROC's DeLong figures for the example data, and R's own Wilson intervals and
# normal distribution. Run it from the project root: Rscript test/reference/make_proc.R
suppressMessages(library(pROC))

numbers <- function(values) paste0("[", paste(sprintf("%.17g", values), collapse = ", "), "]")
rows_of <- function(rows) paste0("[", paste(sapply(rows, numbers), collapse = ", "), "]")
example <- read.csv("examples/breast-cancer.csv")

# Flooring to a few steps ties most rows, within and between the classes. 0 steps leaves them be.
delong <- function(steps, level) {
  curves <- lapply(example[c("logistic", "forest")], function(scores) {
    roc(example$label, if (steps > 0) floor(scores * steps) else scores,
        levels = 0:1, direction = "<")
  })
  intervals <- lapply(curves, function(curve) {
    c(ci.auc(curve, conf.level = level, method = "delong")[c(1, 3)], sqrt(var(curve)))
  })
  test <- roc.test(curves[[1]], curves[[2]], method = "delong", paired = TRUE, conf.level = level)
  sprintf('{"steps": %d, "level": %s, "intervals": %s, "paired": %s}', steps, level,
          rows_of(unname(intervals)), numbers(c(test$statistic, test$p.value, test$conf.int)))
}

wilson <- function(hits, trials, level) {
  test <- suppressWarnings(prop.test(hits, trials, conf.level = level, correct = FALSE))
  c(hits, trials, level, test$conf.int)
}

writeLines(c(
  sprintf('{"pROC": "%s",', packageVersion("pROC")),
  '"delong": [',
  paste(mapply(delong, c(0, 0, 10, 2), c(0.95, 0.8, 0.99, 0.95)), collapse = ",\n"),
  "],",
  sprintf('"wilson": %s,', rows_of(
    Map(wilson, c(0, 1, 7, 20, 81), c(20, 20, 20, 20, 263), c(0.95, 0.95, 0.9, 0.95, 0.99))
  )),
  sprintf('"upperTail": %s,', rows_of(
    lapply(c(0, 1e-9, 0.5, 1.96, 2.5, 2.5001, 4, 8, 20, 37), function(z) c(z, pnorm(-z)))
  )),
  sprintf('"criticalValue": %s}', rows_of(
    lapply(c(0.01, 0.5, 0.9, 0.95, 0.99, 1 - 1e-12), function(p) c(p, -qnorm((1 - p) / 2)))
  ))
), "test/reference/proc.json")
