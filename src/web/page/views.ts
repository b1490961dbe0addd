// Shows one view at a time, with the error or the progress that goes with it.

import type { RocsweepError } from '../../errors.js'
import type { Progress } from '../../options/types.js'
import { counted } from '../../text.js'
import { byId, setText } from './dom.js'

const VIEWS = ['start', 'roles', 'setup', 'working', 'results'] as const

const STAGES: Record<Progress['stage'], string> = {
  reading: 'Read',
  sweeping: 'Sorting',
  fitting: 'Fitting',
  pairing: 'Comparing',
  resampling: 'Resampling',
  grouping: 'Grouping',
  searching: 'Searching',
  matching: 'Matching',
  listing: 'Listing the groups of',
}

export function show(view: (typeof VIEWS)[number]): void {
  for (const id of VIEWS) byId(id).hidden = id !== view
  hideError()
  byId('another').hidden = view === 'start' || view === 'working'
  byId('command').hidden = view !== 'setup' && view !== 'results'
  byId(view === 'results' ? 'headline' : 'setup-columns').after(byId('intervals'))
  byId(view).querySelector<HTMLElement>('[tabindex="-1"]')?.focus({ preventScroll: true })
  scrollTo(0, 0)
}

export function hideError(): void {
  byId('error').hidden = true
}

export function showError(error: Error, message = error.message): void {
  const { code } = error as RocsweepError
  setText('error-message', message)
  byId('error-remedy').hidden = code !== 'LIMIT_EXCEEDED'
  byId('error').hidden = false
  byId('error').scrollIntoView({ block: 'nearest' })
}

export function showProgress({ stage, rows, fraction = 0 }: Progress): void {
  // Reading takes about twice as long as sweeping. Any later stage shows its own progress.
  const shares = { reading: (2 * fraction) / 3, sweeping: (2 + fraction) / 3 }
  byId<HTMLProgressElement>('progress').value = shares[stage as keyof typeof shares] ?? fraction
  setText('progress-text', `${STAGES[stage]} ${counted(rows, 'row')}`)
}

export function showWorking(files: readonly File[]): void {
  setText('working-name', files.length > 1 ? counted(files.length, 'file') : files[0].name)
  showProgress({ stage: 'reading', rows: 0 })
  show('working')
}
