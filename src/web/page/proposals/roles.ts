// What the names of several files say about their roles. Where they do not settle one, none is proposed.

import { seriesOf } from '../../../hosts/folders.js'
import { isLogFile } from '../../../hosts/table-log.js'
import { foldersOf, inOrder, isMarker } from '../paths.js'
import type { Role, State } from '../state.js'

export type Answer = Role | 'leftOut' | 'undecided'
export type Answers = ReadonlyMap<File, Answer>

/** Tried on the words of a path. */
const CLUES = {
  main: /\b(?<!\by )(test|holdout)\b/,
  train: /\btrain(ing)?\b/,
  chooseOn: /\b(val|valid|validation|dev)\b/,
  reference: /\b(ref|reference)\b/,
  baseline: /\bbaseline\b.*\bjson\b/,
  labels: /\b(?<!\b(with|and) )(labels?|y (true|test|train|val|valid)|truth|targets?)\b/,
  scores: /\b(scores?|pred(iction)?s?|prob(a|s|abilities)?)\b/,
}
type Clue = keyof typeof CLUES

/** Numbers alone do not show parts: `model1` and `model2` may score the same rows. */
const PART_WORDS = /\b(part|chunk|shard|batch|fold)\b/

/** A partition's key is a column's name, so only its value counts. */
const wordsOf = (path: string) =>
  path
    .replace(/[^/]*=/g, '')
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/[^a-z]+/g, ' ')

const nameOf = ({ name }: File) => name.slice(name.lastIndexOf('/') + 1)

/** The files that may be one table: those of a folder with its partitions, or loose ones of a series. */
export function groupOf(file: File): string {
  return foldersOf(file).findLast((folder) => !/=[^/]*$/.test(folder)) ?? seriesOf(file.name)
}

/** A folder or a word that all the files share does not tell them apart. */
function cluesOf(files: readonly File[]): Clue[][] {
  const shared = foldersOf(files[0]).findLast((folder) =>
    files.every(({ name }) => name.startsWith(`${folder}/`)),
  )
  const found = files.map(({ name }) => {
    const words = wordsOf(name.slice(shared?.length))
    return (Object.keys(CLUES) as Clue[]).filter((clue) => CLUES[clue].test(words))
  })
  const common = found[0].filter((clue) => found.every((clues) => clues.includes(clue)))
  return found.map((clues) => clues.filter((clue) => !common.includes(clue)))
}

/** Undefined for a name that says nothing. */
function answerTo(clues: Clue[]): Answer | undefined {
  const [role, rival] = clues.filter((clue) => clue !== 'labels' && clue !== 'scores')
  if (rival) return 'undecided'
  if (clues.includes('labels') && !clues.includes('scores'))
    return role === undefined || role === 'main' ? 'labels' : 'undecided'
  return role ?? (clues.includes('scores') ? 'main' : undefined)
}

/** `written` are the folders that a log or a marker shows to be one table. */
function areOneTable(files: File[], written: string[]): boolean {
  const [first] = files
  if (files.length === 1) return true
  if (written.some((folder) => files.every(({ name }) => name.startsWith(`${folder}/`))))
    return true
  if (files.some((file) => groupOf(file) !== groupOf(first))) return false
  if (files.every(({ name }) => /=[^/]*\//.test(name))) return true
  const stem = seriesOf(nameOf(first).split('.')[0])
  return (
    files.every((file) => seriesOf(nameOf(file)) === seriesOf(nameOf(first))) &&
    (PART_WORDS.test(wordsOf(stem)) || wordsOf(stem).trim() === '')
  )
}

export function proposeRoles(files: readonly File[]): Answers {
  const answers = new Map<File, Answer>(files.map((file) => [file, 'leftOut']))
  const data = files.filter((file) => !isMarker(file))
  if (data.length === 0) return answers
  const written = files.flatMap((file) => {
    if (isLogFile(file.name)) return foldersOf(file).at(-2) ?? []
    return nameOf(file) === '_SUCCESS' ? (foldersOf(file).at(-1) ?? []) : []
  })
  const named = cluesOf(data).map(answerTo)
  // Where no name says so, the table is what remains: the unnamed files, or else the validation rows.
  const table = (['main', undefined, 'chooseOn'] as const).filter((each) => named.includes(each))
  const roles = named.map((each) =>
    table.length > 0 && each === table[0] ? 'main' : (each ?? 'undecided'),
  )
  for (const role of new Set(roles)) {
    const rivals = data.filter((_, index) => roles[index] === role)
    const answer = areOneTable(rivals, written) ? role : 'undecided'
    for (const file of rivals) answers.set(file, answer)
  }
  return answers
}

export function answersIn({ files, leftOut = [], undecided = [] }: State): Answers {
  const all = Object.entries({ ...files, leftOut, undecided })
  return new Map(all.flatMap(([answer, each]) => each.map((file) => [file, answer as Answer])))
}

/** Each table's parts are ordered by number, however they came. */
export function withAnswers(state: State, answers: Answers): State {
  const groups: Partial<Record<Answer, File[]>> = {}
  const ordered = inOrder([...answers.keys()])
  for (const answer of new Set(answers.values()))
    groups[answer] = ordered.filter((file) => answers.get(file) === answer)
  const { leftOut, undecided, ...files } = groups
  return { ...state, files, leftOut, undecided }
}

/** The earlier files keep their roles, and a new one is proposed only for a role that is free. */
export function withMoreFiles(state: State, files: readonly File[]): State {
  const answers = new Map(answersIn(state))
  const proposals = proposeRoles([...answers.keys(), ...files])
  for (const file of files) {
    const proposal = proposals.get(file) as Answer
    answers.set(file, proposal in state.files ? 'undecided' : proposal)
  }
  return withAnswers(state, answers)
}
