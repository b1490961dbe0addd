// From files to their findings. The command line, `evaluateFile` and the page are thin shells over
// this.

import { runLater } from '../engine/work.js'
import { Baseline } from '../gates/baseline.js'
import type { Gating } from '../gates/judge.js'
import { type Settings, settingsOf } from '../options/settings.js'
import type { TableOptions } from '../options/types.js'
import { type Results, runStudy } from '../study/run.js'
import { bandsOf } from './bands.js'
import { gatingFor } from './check-gates.js'
import { allFeaturesOf, bandedTable, labelToName, tableBeside } from './extra-readings.js'
import { mayMeanAll } from './features.js'
import { fileTable } from './file-table.js'
import type { Extras } from './findings.js'
import { gated, withExtras } from './findings.js'
import type { FileHost } from './host.js'
import type { Files } from './input.js'
import type { ScannedTable } from './scanned.js'

export interface Inputs {
  main: Files
  chooseOn?: Files
  train?: Files
  reference?: Files
  /** A stored report. */
  baseline?: { name: string; bytes(): Promise<Uint8Array> }
}

export async function gatingOf(
  { baseline: file }: Inputs,
  options: TableOptions,
  settings: Settings,
  { engine }: FileHost,
): Promise<Gating> {
  return gatingFor(
    engine.backend,
    options,
    settings,
    file && new Baseline(file.name, await file.bytes()),
  )
}

export async function studyFiles(
  inputs: Inputs,
  options: TableOptions,
  host: FileHost,
  extras: Extras,
): Promise<Results<ScannedTable> & { gating: Gating }> {
  const settings = settingsOf(options)
  const gating = await gatingOf(inputs, options, settings, host)
  // Labels that are joined by a key may serve other rows too. Those that go row for row cannot.
  const labels = options.on === undefined ? undefined : inputs.main.labels
  const label =
    labels && (inputs.chooseOn ?? inputs.train) && (await labelToName(inputs.main, options, host))
  const tableOf = (files: Files, changes?: TableOptions) =>
    tableBeside(files, labels, { ...options, label: label ?? options.label, ...changes }, host)
  settings.bands = await runLater(bandsOf(host, options, bandedTable(inputs.main, options, host)))
  const all = mayMeanAll(options)
    ? await allFeaturesOf(inputs.main, options, settings, host)
    : undefined
  const trainingTable = (files: Files) =>
    all ? tableOf({ ...files, mayLackFeatures: true }, { features: all.names }) : tableOf(files)
  const tables = {
    main: fileTable(inputs.main, options, host),
    chooseOn: inputs.chooseOn && tableOf(inputs.chooseOn),
    train: inputs.train && trainingTable(inputs.train),
    reference:
      inputs.reference &&
      fileTable(inputs.reference, { ...options, where: undefined, on: undefined }, host),
  }
  const results = await runLater(
    runStudy(host, tables, { ...withExtras(settings, extras, gating), rowIds: all?.rowIds }),
  )
  return gated(results, gating)
}
