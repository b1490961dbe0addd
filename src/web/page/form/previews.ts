// The first rows of each table, read again whenever the files or their format change.

import type { RocsweepError } from '../../../errors.js'
import { tableOf } from '../../../report/html/elements.js'
import { shortened } from '../../../text.js'
import type { Preview } from '../../protocol.js'
import { make } from '../dom.js'
import { Engine } from '../engine.js'
import { withMarkers } from '../paths.js'
import { currentState, defined, isSame, type Role, readEntries, type State } from '../state.js'

const MAX_CELL = 32

let previews: Partial<Record<Role, Preview>> = {}
let failure: { role: Role; error: RocsweepError } | undefined
let latest: { source: State; done: Promise<void> } | undefined
const listeners: (() => void)[] = []

export const previewOf = (role: Role) => previews[role]
export const previewFailure = () => failure

export function onPreviews(listener: () => void): void {
  listeners.push(listener)
}

/** In a worker of its own, so that the results keep their rows. */
async function readOne(files: readonly File[], { entries }: State): Promise<Preview> {
  const engine = new Engine()
  return engine.preview(files, readEntries(entries).options).finally(() => engine.stop())
}

async function readAll(source: State): Promise<void> {
  const tables = Object.entries(source.files)
  const results = await Promise.allSettled(tables.map(([, files]) => readOne(files, source)))
  if (latest?.source !== source) return
  failure = results.flatMap((result, at) =>
    result.status === 'rejected' ? { role: tables[at][0] as Role, error: result.reason } : [],
  )[0]
  previews = Object.fromEntries(
    results.flatMap((result, at) =>
      result.status === 'fulfilled' ? [[tables[at][0], result.value]] : [],
    ),
  )
  for (const listener of listeners) listener()
}

/** Resolves to whether anything had to be read. */
export async function readPreviews(): Promise<boolean> {
  const { main, baseline, ...others } = withMarkers(currentState())
  const { sheet, header, skip, delimiter, decimal } = currentState().entries
  // The main table comes first, since its failure matters most.
  const files = defined({ main, ...others })
  const source = { files, entries: defined({ sheet, header, skip, delimiter, decimal }) }
  const isNew = !latest || !isSame(latest.source, source)
  if (isNew) latest = { source, done: readAll(source) }
  await latest?.done
  return isNew
}

/** A long fraction is rounded, since cutting it would lose its exponent. */
function shortCell(cell: string): string {
  if (!/^-?\d+\.\d{7,}(e[+-]?\d+)?$/i.test(cell)) return shortened(cell, MAX_CELL)
  const number = Number(cell)
  const isSmall = number !== 0 && Math.abs(number) < 1e-4
  return isSmall ? number.toExponential(2) : String(Number(number.toPrecision(6)))
}

/** Empty where there is no preview. */
export function previewTable(role: Role, rowCount?: number): HTMLElement[] {
  const preview = previews[role]
  if (!preview) return []
  if (preview.rows.length === 0) {
    const why = preview.fault ? `The rows cannot be shown: ${preview.fault}` : 'There are no rows.'
    return [make('p', { class: 'previewed problem' }, why)]
  }
  const head = preview.columns
    .slice(0, preview.rows[0]?.length)
    .map((name, index) => name || `@${index + 1}`)
  const rows = preview.rows.slice(0, rowCount).map((row) => row.map(shortCell))
  return [make('div', { class: 'previewed' }, tableOf(make, { head, rows }))]
}
