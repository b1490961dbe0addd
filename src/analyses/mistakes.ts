// The rows that a model gets most wrong. Nothing else puts a single row in a report.

import type { Floats } from '../backend/points.js'
import { reusable } from '../engine/rows.js'
import type { Frame } from '../estimate/frame.js'
import { classesFor } from '../estimate/sample.js'
import type { Analysis } from './analysis.js'
import type { Mistake } from './report.js'
import { negated } from './reversed.js'

/** `blame` is the score of a negative, and the negated score of a positive. */
interface Blamed {
  blame: number
  frame: number
  /** The row's index in the frame. Once `values` is set, it counts the rows left out too. */
  place: number
  values?: (string | null)[]
}

/** For each problem: the worst negatives, and the worst positives. */
type Collected = Blamed[][][]

const worstFirst = (left: Blamed, right: Blamed) =>
  left.blame === right.blame ? left.frame - right.frame : right.blame - left.blame

/** The next row of class `side` whose blame is above `bar`, or else the length. */
function nextAbove(
  scores: Floats,
  classes: Uint8Array,
  side: number,
  bar: number,
  start: number,
): number {
  const sign = 1 - 2 * side
  let row = start
  while (row < scores.length && (+(sign * scores[row] <= bar) | +(classes[row] !== side)) === 1)
    row++
  return row
}

/** Rows come in order and the sort is stable, so a tie goes to the earlier row. */
function addWorst(
  list: Blamed[],
  most: number,
  frame: Frame,
  scores: Floats,
  classes: Uint8Array,
  side: number,
): void {
  let bar = list[most - 1]?.blame ?? NaN
  for (
    let row = nextAbove(scores, classes, side, bar, 0);
    row < scores.length;
    row = nextAbove(scores, classes, side, bar, row + 1)
  ) {
    if (frame.weights?.[row] === 0) continue
    if (
      list.push({ blame: (1 - 2 * side) * scores[row], frame: frame.number, place: row }) <
      2 * most
    )
      continue
    list.sort(worstFirst).length = most
    bar = list[most - 1].blame
  }
  list.sort(worstFirst).splice(most)
}

export const mistakes: Analysis<Collected> = {
  isWanted: ({ shown }) => !!shown,

  collect({ settings: { mistakes: most = 0 }, scores }) {
    const lists: Collected = Array.from({ length: scores }, () => [[], []])
    const takeClasses = reusable(Uint8Array)
    return {
      add(frame) {
        for (const [problem, sides] of lists.entries()) {
          const classes = classesFor(frame, problem, takeClasses)
          for (const [side, list] of sides.entries())
            addWorst(list, most, frame, frame.scores[problem], classes, side)
        }
        const fresh = lists.flat(2).filter(({ values }) => !values)
        const origins =
          fresh.length > 0 ? frame.originsOf?.(Uint32Array.from(fresh, ({ place }) => place)) : []
        for (const [at, origin] of origins?.entries() ?? []) Object.assign(fresh[at], origin)
      },
      finish: () => lists,
    }
  },

  conclude({ study: { table, models }, settings, collected, report }) {
    const { shown = [] } = table.setup
    for (const [problem, model] of report.models.entries()) {
      const [falseAlarms, misses] = [0, 1].map((side) =>
        collected
          .flatMap((lists) => lists[problem][side])
          .sort(worstFirst)
          .slice(0, settings.mistakes)
          .map(
            ({ blame, frame, place, values = [] }): Mistake => ({
              row: (table.firstRowsRead?.[frame] ?? 0) + place + 1,
              score: (side === 1) === !models[problem].isReversed ? negated(blame) : blame,
              values: Object.fromEntries(shown.map((name, at) => [name, values[at]])),
            }),
          ),
      )
      model.mistakes = { falseAlarms, misses }
    }
  },
}
