# Usage: Rscript time_proc.R LABELS SCORES. A timer, as process.js describes, of pROC's DeLong interval.
suppressMessages(library(pROC))

paths <- commandArgs(trailingOnly = TRUE)
rows <- file.size(paths[1])
labels <- readBin(paths[1], "integer", rows, size = 1)
scores <- readBin(paths[2], "double", rows)

# Stating the levels and the direction spares pROC from working them out.
interval <- function() ci.auc(roc(labels, scores, levels = 0:1, direction = "<"), method = "delong")

# R cannot ask for its peak RSS, but Linux tells it.
peak_bytes <- function() {
  if (!file.exists("/proc/self/status")) return(0)
  1024 * as.numeric(gsub("\\D", "", grep("^VmHWM", readLines("/proc/self/status"), value = TRUE)))
}

answer <- interval()
cat(sprintf('{"answer": [%.17g, %.17g], "peakBytes": %.0f}\n', answer[1], answer[3], peak_bytes()))
requests <- file("stdin", "r")
while (length(readLines(requests, n = 1)) > 0) {
  cat(1000 * system.time(interval())[["elapsed"]], "\n")
}
