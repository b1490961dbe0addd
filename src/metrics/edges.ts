// Edges that cut a column into bands of about equal size, at values that a person would choose.

const MAX_DIGITS = 15

/** The number that is simplest to write, above `low` and no higher than `high`. */
function roundNumber(low: number, high: number): number {
  if (low < 0 && high >= 0) return 0
  const top = Math.ceil(Math.log10(Math.max(Math.abs(low), Math.abs(high))))
  for (let power = top; Number.isFinite(top) && power > top - MAX_DIGITS; power--) {
    for (const step of [5, 1]) {
      const count = Math.round((low / 2 + high / 2) / (step * 10 ** power))
      const found = [count, count + 1]
        .map((each) => Number(`${each * step}e${power}`))
        .find((edge) => edge > low && edge <= high)
      if (found !== undefined) return found
    }
  }
  return high
}

/** The first place in `sorted` whose value passes `test`, or its length. */
function firstPlace(sorted: ArrayLike<number>, test: (value: number) => boolean): number {
  let [low, high] = [0, sorted.length]
  while (low < high) {
    const middle = (low + high) >> 1
    if (test(sorted[middle])) high = middle
    else low = middle + 1
  }
  return low
}

/**
 * For each edge, ascending, the range (low, high] that it may lie in. An edge may move by `slack`
 * of a band. A value that fills a band gets its own, as does each of only a few values.
 */
export function edgeRanges(
  sorted: ArrayLike<number>,
  bands: number,
  slack: number,
): [low: number, high: number][] {
  const { length } = sorted
  const reach = Math.floor((slack * length) / bands)
  const before = (place: number): [number, number][] =>
    place > 0 && place < length ? [[sorted[place - 1], sorted[place]]] : []
  const changes = Array.from({ length }, (_, place) => place).filter(
    (place) => sorted[place] > sorted[place - 1],
  )
  if (changes.length < bands) return changes.flatMap(before)

  const ranges = Array.from({ length: bands - 1 }, (_, band): [number, number][] => {
    const place = Math.round(((band + 1) * length) / bands)
    const [low, high] = [
      sorted[Math.max(0, place - 1 - reach)],
      sorted[Math.min(length - 1, place + reach)],
    ]
    const start = firstPlace(sorted, (value) => value >= sorted[place])
    const end = firstPlace(sorted, (value) => value > sorted[place])
    if (end - start >= length / bands) return [...before(start), ...before(end)]
    return low < high ? [[low, high]] : before(place - start <= end - place ? start : end)
  }).flat()
  return ranges.filter(
    ([, high], at) =>
      Number.isFinite(high) && ranges.slice(0, at).every((earlier) => earlier[1] < high),
  )
}

/** The edges, distinct and ascending. */
export function roundEdges(sorted: ArrayLike<number>, bands: number, slack: number): number[] {
  const edges = edgeRanges(sorted, bands, slack).map(([low, high]) => roundNumber(low, high))
  return [...new Set(edges)].sort((left, right) => left - right)
}
