// The columns that are read as scores.

import { type ColumnChoice, mayBeScore } from '../proposals/columns.js'
import { currentState, textsOf } from '../state.js'
import { choicesOf, usualColumn } from './columns.js'

/** Those entered, in their order, or else the one that is taken for its name. */
export function tickedScores(): ColumnChoice[] {
  const { score, classes, predicted, multilabel, features } = currentState().entries
  // Beside features, ticking none is valid, and a column with a usual name is still read.
  if (score === undefined || (features && textsOf(score).length === 0)) {
    const usual = classes || predicted || multilabel ? undefined : usualColumn('score')
    return usual && mayBeScore(usual) ? [usual] : []
  }
  const choices = choicesOf('main')
  return textsOf(score).map(
    (text) =>
      choices.find((choice) => choice.text === text) ?? { name: text, text, length: 0, values: [] },
  )
}
