// Peers do not compensate their sums, so over millions of rows the last digits differ.
const RELATIVE_TOLERANCE = 1e-9

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b)
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2
}

/** An answer is a list of numbers. A time is only shown once its answer has passed this. */
export function assertSameAnswer(what, answer, expected) {
  const isClose = (value, at) =>
    Math.abs(value - expected[at]) <= RELATIVE_TOLERANCE * Math.abs(expected[at])
  if (answer.length !== expected.length || !answer.every(isClose)) {
    throw new Error(`Answers differ for ${what}: ${answer.join(', ')} and ${expected.join(', ')}.`)
  }
}
