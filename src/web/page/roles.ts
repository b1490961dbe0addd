// Asks what each of several files is.

import { SECOND_FILES } from '../../hosts/browser/options.js'
import { byId, make, setOptions, setText } from './dom.js'
import { isMarker, pathsOf } from './paths.js'
import { currentState, type Role, type State, update } from './state.js'

type Answer = Role | 'leftOut'

const ANSWERS: Record<Answer, string> = {
  main: 'Part of the table',
  labels: 'Labels',
  train: 'Training rows',
  reference: 'Reference rows, for drift',
  chooseOn: 'Rows to choose the threshold on',
  baseline: 'Baseline report',
  leftOut: 'Leave out',
}

/** Tried in order, on a name's words. */
const CLUES: [Role, RegExp][] = [
  ['baseline', /\bbaseline\b.*\bjson$/],
  ['labels', /\b(labels?|y true|truth|targets?)\b/],
  ['train', /\btrain(ing)?\b/],
  ['chooseOn', /\b(val|valid|validation|dev)\b/],
  ['reference', /\b(ref|reference)\b/],
]

function clueIn(file: File): Answer {
  if (isMarker(file)) return 'leftOut'
  // A partition's name is a column's, and says nothing of the file.
  const words = file.name
    .toLowerCase()
    .replace(/[^/]*=[^/]*\//g, '')
    .replace(/[\W_]+/g, ' ')
  return CLUES.find(([, clue]) => clue.test(words))?.[0] ?? 'main'
}

function stateOf(files: readonly File[], answers: readonly Answer[]): State {
  const groups: Partial<Record<Answer, File[]>> = {}
  for (const answer of new Set(answers))
    groups[answer] = files.filter((_, index) => answers[index] === answer)
  const { leftOut, ...used } = groups
  return { files: used, leftOut, entries: {} }
}

export function withLikelyRoles(files: readonly File[]): State {
  const answers = files.map(clueIn)
  const table = (['main', 'chooseOn', 'train', 'reference', 'labels'] as const).find((role) =>
    answers.includes(role),
  )
  return stateOf(
    files,
    answers.map((answer) => (answer === table ? 'main' : answer)),
  )
}

function problemOf(state: State): string {
  if (!state.files.main) return `At least one file must be “${ANSWERS.main}”.`
  const crowded = SECOND_FILES.find((role) => pathsOf(state, role).length > 1)
  return crowded ? `Only one file or folder can be “${ANSWERS[crowded]}”.` : ''
}

export function askForRoles(done: () => void): void {
  const { files, leftOut = [] } = currentState()
  const rows = Object.entries({ ...files, leftOut }).flatMap(([answer, each]) =>
    each.map((file) => {
      const list = make('select')
      setOptions(list, Object.entries(ANSWERS))
      list.value = answer
      // As on the command line, a folder's markers are never read as rows.
      list.disabled = isMarker(file) && file.name.includes('/')
      return { file, list }
    }),
  )
  byId('roles-list').replaceChildren(
    ...rows.map(({ file, list }) =>
      make('label', { class: 'row' }, make('span', {}, file.name), list),
    ),
  )
  setText('roles-problem', '')
  byId('roles').onchange = () => {
    const answers = rows.map(({ list }) => list.value as Answer)
    update(
      stateOf(
        rows.map(({ file }) => file),
        answers,
      ),
    )
    setText('roles-problem', '')
  }
  byId('roles').onsubmit = (event) => {
    event.preventDefault()
    const problem = problemOf(currentState())
    setText('roles-problem', problem)
    if (!problem) done()
  }
}
