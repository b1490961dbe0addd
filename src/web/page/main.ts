// The page's entry point: it moves between choosing a file, choosing columns, working and results.

import example from '../../../examples/breast-cancer.csv'
import type { ErrorCode, RocsweepError } from '../../errors.js'
import type { Progress, TableOptions } from '../../options/types.js'
import { counted } from '../../text.js'
import type { Job } from '../protocol.js'
import { byId, input, setText } from './dom.js'
import { Engine } from './engine.js'
import { concernsFormat, formatOfForm, pointToFields } from './format.js'
import { setUpRace } from './race.js'
import { showResults } from './results.js'
import { askForColumns } from './setup.js'
import { update } from './state.js'

const VIEWS = ['start', 'setup', 'working', 'results'] as const
/** Errors that other columns or another positive class may mend, with what to ask on a first try. */
const QUESTIONS: Partial<Record<ErrorCode, string>> = {
  UNKNOWN_COLUMN: 'The names do not say which columns to use.',
  POSITIVE_REQUIRED: 'Say which class is the positive one.',
}

const STAGES: Record<Progress['stage'], string> = {
  reading: 'Read',
  sweeping: 'Sorting',
  fitting: 'Fitting',
  pairing: 'Comparing',
  resampling: 'Resampling',
  grouping: 'Grouping',
  matching: 'Matching',
  listing: 'Listing the groups of',
}

let engine: Engine | undefined
let lastJob: Job | undefined

function show(view: (typeof VIEWS)[number]): void {
  for (const id of VIEWS) byId(id).hidden = id !== view
  byId('error').hidden = true
  byId('another').hidden = view === 'start' || view === 'working'
  byId(view).querySelector<HTMLElement>('[tabindex="-1"]')?.focus({ preventScroll: true })
}

function showError(error: Error): void {
  setText('error-message', error.message)
  setText('error-hint', byId('setup').hidden ? '' : pointToFields(error as RocsweepError))
  byId('error-remedy').hidden = (error as RocsweepError).code !== 'LIMIT_EXCEEDED'
  byId('error').hidden = false
  byId('error').scrollIntoView({ block: 'nearest' })
}

function showProgress({ stage, rows, fraction = 0 }: Progress): void {
  // Reading takes about twice as long as sweeping. Any later stage shows its own progress.
  const shares = { reading: (2 * fraction) / 3, sweeping: (2 + fraction) / 3 }
  byId<HTMLProgressElement>('progress').value = shares[stage as keyof typeof shares] ?? fraction
  setText('progress-text', `${STAGES[stage]} ${counted(rows, 'row')}`)
}

function freshEngine(): Engine {
  engine?.stop()
  engine = new Engine(showProgress)
  return engine
}

function withIntervals({ options }: Job): TableOptions {
  return (options.weight ?? options.classes ?? options.predicted)
    ? options
    : { ...options, ci: 'delong' }
}

/** While they are hidden, the form cannot be submitted with the columns of another format. */
function showColumnFields(areShown: boolean): void {
  for (const id of ['setup-note', 'setup-preview', 'setup-columns']) byId(id).hidden = !areShown
  if (!areShown) byId('setup').onsubmit = (event) => event.preventDefault()
}

/** Another format may give other columns, so none of the choices is kept. */
function readAgain(job: Job): void {
  showColumnFields(false)
  offerColumns({ ...job, options: formatOfForm() })
}

async function offerColumns(job: Job, error?: RocsweepError): Promise<void> {
  const preview = await freshEngine()
    .preview(job)
    .catch((failure: Error) => failure)
  byId('setup-format').onchange = () => readAgain(job)
  byId('setup-reread').onclick = () => readAgain(job)
  showColumnFields(!(preview instanceof Error))
  if (preview instanceof Error) {
    show(concernsFormat(preview as RocsweepError) ? 'setup' : 'start')
    return showError(error ?? preview)
  }
  const question =
    error && Object.keys(job.options).length === 0 ? QUESTIONS[error.code] : undefined
  askForColumns(job, preview, evaluate)
  setText('setup-note', `${question ?? ''} These are the first rows of ${job.files[0].name}.`)
  show('setup')
  if (error && !question) showError(error)
}

async function evaluate(job: Job): Promise<void> {
  lastJob = job
  const worker = freshEngine()
  const start = performance.now()
  setText(
    'working-name',
    job.files.length > 1 ? counted(job.files.length, 'file') : job.files[0].name,
  )
  showProgress({ stage: 'reading', rows: 0 })
  show('working')
  try {
    const findings = await worker.evaluate({ ...job, options: withIntervals(job) })
    const { costFp, costFn } = job.options
    update({
      files: {},
      entries: costFp === undefined ? {} : { costFp: [`${costFp}`], costFn: [`${costFn}`] },
    })
    showResults(findings, worker, (performance.now() - start) / 1000, showError)
    show('results')
  } catch (error) {
    await offerColumns(job, error as RocsweepError)
  }
}

function open(files: File[], options: TableOptions = {}): void {
  // Spark's markers and checksums come along when all of a folder's files are chosen.
  const parts = files.length > 1 ? files.filter(({ name }) => !/^[._]/.test(name)) : files
  if (parts.length === 0) return
  byId<HTMLFormElement>('setup').reset()
  evaluate({ files: parts, options })
}

function startOver(): void {
  engine?.stop()
  show('start')
}

input('file').onchange = () => {
  open([...(input('file').files ?? [])])
  input('file').value = ''
}
byId('example').onclick = () =>
  open([new File([example], 'breast-cancer.csv')], { score: ['logistic', 'forest'] })
byId('cancel').onclick = startOver
byId('another').onclick = startOver
byId('columns').onclick = () => lastJob && offerColumns(lastJob)

for (const type of ['dragover', 'dragleave', 'drop'] as const) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer?.types.includes('Files')) return
    event.preventDefault()
    document.body.classList.toggle('dropping', type === 'dragover')
    if (type === 'drop') open([...event.dataTransfer.files])
  })
}
setUpRace()
