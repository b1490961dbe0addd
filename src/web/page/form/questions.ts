// What the form still has to ask, and what it says of its proposals. Neither stops an evaluation.

import { listed } from '../../../text.js'
import { CHOOSING } from '../../protocol.js'
import { tableName } from '../paths.js'
import { classesIn, hasKnownPositive } from '../proposals/columns.js'
import { defined, type Name, type State } from '../state.js'
import { labelRivals, labelsRole, labelValues, usualColumn } from './columns.js'
import { previewOf } from './previews.js'
import { tickedScores } from './ticked.js'

type Notes = Partial<Record<Name, string>>

export const PROPOSALS: Notes = {
  label: 'Proposed, as the only column with two values. Check it.',
  score: 'Proposed from the names. Check the ticks.',
  classes: 'These classes are proposed. Check each one.',
}

function labelQuestion(): string {
  const rivals = labelRivals().map(({ name }) => name)
  const hint = rivals.length > 1 ? ` It could be any of ${listed(rivals)}.` : ''
  return `Which column holds the true classes?${hint}`
}

/** In the order of the form. */
export function questionsOf(state: State): Notes {
  const { files, entries, hasManyClasses } = state
  const has = (...names: Name[]) => names.some((name) => entries[name] !== undefined)
  const classes = classesIn(labelValues())
  const lacks = {
    label:
      previewOf(labelsRole()) &&
      !(has('label', 'multilabel', 'features') || files.reference || usualColumn('label')),
    positive:
      classes.length === 2 && !(has('positive') || hasManyClasses || hasKnownPositive(classes)),
    score:
      previewOf('main') &&
      !has('score', 'classes', 'predicted', 'features') &&
      tickedScores().length === 0,
    best: files.chooseOn && !has(...CHOOSING, 'recalibrate'),
    gate: files.baseline && !has('gate'),
  }
  return defined({
    label: lacks.label ? labelQuestion() : undefined,
    positive: lacks.positive ? `Which of ${listed(classes)} is the positive class?` : undefined,
    score: lacks.score ? 'Which columns hold the scores?' : undefined,
    best: lacks.best
      ? `What should the threshold be best for on ${tableName(state, 'chooseOn')}, such as f1 or cost?`
      : undefined,
    gate: lacks.gate
      ? `What must hold against ${tableName(state, 'baseline')}, such as rocAuc>=baseline-0.005?`
      : undefined,
  })
}

export const MANY_CLASSES = 'If there are more than two classes, tick “More than two classes”.'

export function classesQuestion({ hasManyClasses }: State): string {
  const classes = classesIn(labelValues())
  return classes.length > 2 && !hasManyClasses
    ? `The label has ${listed(classes)}. ${MANY_CLASSES}`
    : ''
}
