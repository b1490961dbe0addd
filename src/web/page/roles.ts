// Asks what each of several files is.

import { SECOND_FILES } from '../../hosts/browser/options.js'
import { counted, quoted } from '../../text.js'
import { byId, make, setOptions, setText } from './dom.js'
import { inOrder, isFolderMarker, isMarker, pathsOf } from './paths.js'
import { type Answer, answersIn, groupOf, proposeRoles, withAnswers } from './proposals/roles.js'
import { currentState, type State, update } from './state.js'

export const ANSWERS: Record<Answer, string> = {
  undecided: 'Choose…',
  main: 'Rows to evaluate',
  labels: 'Labels',
  train: 'Training rows',
  reference: 'Reference rows, for drift',
  chooseOn: 'Rows to choose the threshold on',
  baseline: 'Baseline report',
  leftOut: 'Leave out',
}

function problemOf(state: State): string {
  if (state.undecided) return `Say what ${quoted(state.undecided[0].name)} is, or leave it out.`
  if (!state.files.main) return `At least one file must be “${ANSWERS.main}”.`
  const names = Object.values(state.files).flatMap((files) => files.map(({ name }) => name))
  const repeated = names.find((name, index) => names.indexOf(name) < index)
  if (repeated) return `Two files are called ${quoted(repeated)}. Leave one out, or rename it.`
  const crowded = SECOND_FILES.find((role) => pathsOf(state, role).length > 1)
  return crowded ? `Only one file or folder can be “${ANSWERS[crowded]}”.` : ''
}

/** A row answers for one file, or for all of a group. */
function rowOf(title: string, files: File[], kind = '') {
  const list = make('select', { 'aria-label': title })
  setOptions(list, Object.entries(ANSWERS))
  list.options[0].disabled = true
  list.disabled = isFolderMarker(files[0])
  list.onchange = () => {
    const answers = new Map(answersIn(currentState()))
    for (const file of files) answers.set(file, list.value as Answer)
    update(withAnswers(currentState(), answers))
  }
  const remark = make('small')
  const label = make('label', { class: `row ${kind}` }, make('span', {}, title), remark, list)
  return { files, list, remark, label }
}

function rowsOf(files: File[]) {
  const data = inOrder(files.filter((file) => !isMarker(file)))
  const names = data.map(groupOf)
  const groups = [...new Set(names)].flatMap((group) => {
    const members = data.filter((_, index) => names[index] === group)
    return members.length === 1
      ? [rowOf(members[0].name, members)]
      : [
          rowOf(`All ${counted(members.length, 'file')} of ${group}`, members, 'group'),
          ...members.map((file) => rowOf(file.name, [file], 'member')),
        ]
  })
  return [...groups, ...inOrder(files.filter(isMarker)).map((file) => rowOf(file.name, [file]))]
}

export function askForRoles(done: () => void): void {
  const all = [...answersIn(currentState()).keys()]
  const [rows, proposals] = [rowsOf(all), proposeRoles(all)]

  function showAnswers(): void {
    const answers = answersIn(currentState())
    for (const { files, list, remark, label } of rows) {
      const given = new Set(files.map((file) => answers.get(file)))
      const isOpen = given.has('undecided')
      const isProposed =
        !isOpen &&
        !list.disabled &&
        files.every((file) => answers.get(file) === proposals.get(file))
      list.value = given.size === 1 ? String([...given][0]) : 'undecided'
      label.classList.toggle('open', isOpen)
      label.toggleAttribute('data-proposed', isProposed && given.size === 1)
      remark.textContent = given.size > 1 ? 'roles differ' : isProposed ? 'proposed' : ''
    }
    setText('roles-problem', '')
  }

  byId('roles-list').replaceChildren(...rows.map(({ label }) => label))
  showAnswers()
  byId('roles').onchange = showAnswers
  byId('roles').onsubmit = (event) => {
    event.preventDefault()
    const problem = problemOf(currentState())
    setText('roles-problem', problem)
    if (!problem) done()
    else byId('roles-list').querySelector<HTMLElement>('.open:not(.group) select')?.focus()
  }
}
