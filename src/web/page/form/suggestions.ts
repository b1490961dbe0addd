// What each text field suggests.

import { OPTIONS } from '../../../options/list.js'
import { joinList } from '../../../options/parse.js'
import type { Name } from '../state.js'
import { choicesOf, labelsRole, labelValues } from './columns.js'
import { matches, type Suggestion } from './picker.js'
import { tickedScores } from './ticked.js'

type Suggest = (typed: string) => Suggestion[]

const plain = (texts: readonly string[]) => texts.map((text) => ({ name: text, text }))

function among(all: () => Suggestion[]): Suggest {
  return (typed) => all().filter(({ name }) => matches(name, typed))
}

/** Suggests the last item of a list, and keeps those before it. */
function lastOfList(suggest: Suggest): Suggest {
  return (typed) => {
    const earlier = typed.slice(0, typed.lastIndexOf(',') + 1)
    return suggest(typed.slice(earlier.length)).map(({ name, text }) => ({
      name,
      text: earlier + text,
    }))
  }
}

const columns = among(() => choicesOf('main').filter(({ length }) => length === 0))
const models = among(() => tickedScores().map(({ name }) => ({ name, text: name })))
export const classes = among(() => plain(labelValues()))

const columnsOrAll = lastOfList((typed) => [
  ...among(() => plain(['all']))(typed),
  ...columns(typed),
])

const SUGGESTIONS: Partial<Record<Name, Suggest>> = {
  label: among(() => choicesOf(labelsRole())),
  positive: classes,
  classes: lastOfList(among(() => labelValues().map((name) => ({ name, text: joinList([name]) })))),
  features: columnsOrAll,
  find: columnsOrAll,
  show: lastOfList(columns),
  multilabel: lastOfList(columns),
  lowerIsPositive: models,
  against: models,
  best: among(() => plain('f1 f2 f0.5 youden mcc cost recall precision specificity'.split(' '))),
  delimiter: among(() => plain([',', ';', '|', 'tab', 'space'])),
}

export function suggesterOf(name: Name): Suggest | undefined {
  return SUGGESTIONS[name] ?? (OPTIONS[name].value?.includes('COL') ? columns : undefined)
}
