/** ROC AUC as one would write it without a library: split by class, sort each side, merge. */
export function plainSortAuc(labels, scores) {
  let positiveCount = 0
  for (let row = 0; row < labels.length; row++) positiveCount += labels[row]
  const positives = new Float64Array(positiveCount)
  const negatives = new Float64Array(labels.length - positiveCount)
  for (let row = 0, positive = 0, negative = 0; row < labels.length; row++) {
    if (labels[row] === 1) positives[positive++] = scores[row]
    else negatives[negative++] = scores[row]
  }
  positives.sort()
  negatives.sort()

  let twiceWins = 0
  for (let positive = 0, below = 0, notAbove = 0; positive < positives.length; positive++) {
    const score = positives[positive]
    while (below < negatives.length && negatives[below] < score) below++
    while (notAbove < negatives.length && negatives[notAbove] <= score) notAbove++
    twiceWins += below + notAbove
  }
  return twiceWins / (2 * positives.length * negatives.length)
}
