// Reads one table, and sweeps each of its models.

import { type Examined, modelPlanOf, namedModel } from '../analysis/examined.js'
import { planOf, rowsNeededBy } from '../analysis/plan.js'
import { rangesFor } from '../engine/cuts.js'
import { type Sweep, sweepOf } from '../engine/sweep.js'
import { balanceOf } from '../metrics/balance.js'
import { isWrongGuess } from '../read/faults.js'
import { quoted } from '../text.js'
import {
  ColumnFinder,
  columnsOf,
  hardPredictionWarnings,
  type Selection,
  selectColumns,
} from './columns.js'
import { totalSize } from './dataset.js'
import { foldModels } from './fold-models.js'
import { Holder } from './holder.js'
import type { Host } from './host.js'
import { ingest, MIN_THREADED_ROWS } from './ingest.js'
import { Ledger } from './ledger.js'
import { type Files, withOpened } from './opening.js'
import { flagOf, type TableOptions } from './options.js'
import { Share } from './share.js'

/** What a pipe is expected to bring. More costs a second cut, and fewer a little overhead. */
const UNKNOWN_ROWS = 1 << 23

export interface Extras {
  /** The rows that the thresholds were chosen on. */
  chosenOn?: Examined
  /** What is needed for plots: the curves' outlines, or also the scores' distributions and calibration. */
  plots?: 'curves' | 'all'
  /** A word such as `None` that has proved to be the negative class. */
  otherClass?: string
}

/** The stored rows last until `close`. */
export interface ExaminedTable extends Examined {
  name: string
  selection: Selection
  ledger: Ledger
  sweeps: Sweep[]
  warnings: string[]
  close(): void
}

/** The same options, with all that a page shows unasked. The report still holds only what was asked for. */
function withAllPlots(options: TableOptions): TableOptions {
  return {
    ...options,
    checks: true,
    calibration: true,
    ci: options.weight === undefined ? 'delong' : undefined,
  }
}

/** Files that can be read twice are first read in a quicker way, which now and then fails. */
export async function examineTable(
  files: Files,
  options: TableOptions,
  host: Host,
  extras: Extras = {},
): Promise<ExaminedTable> {
  const mayGuess = totalSize([...files.parts, ...(files.labels ?? [])]) !== undefined
  const table = await examineOnce({ ...files, mayGuess }, options, host, extras).catch((error) => {
    if (!isWrongGuess(error)) throw error
    return examineOnce(files, options, host, extras)
  })
  const { droppedClass } = table.ledger
  if (droppedClass === undefined) return table
  if (!mayGuess) {
    table.warnings.push(
      `Rows labelled ${quoted(droppedClass)} were dropped as missing. If that is a class, list the words that do mean missing with --missing.`,
    )
    return table
  }
  table.close()
  return examineOnce(files, options, host, { ...extras, otherClass: droppedClass })
}

function examineOnce(
  files: Files,
  options: TableOptions,
  host: Host,
  { chosenOn, plots, otherClass }: Extras,
): Promise<ExaminedTable> {
  return withOpened(files, options, host, async ({ dataset, labelFile, joined, checkpoint }) => {
    const { engine } = host
    const selection = selectColumns(new ColumnFinder(dataset, options), options, joined)
    const { positive, dropMissing, missing } = options
    const extraction = {
      selection,
      positive,
      dropMissing,
      missing,
      classes: [positive ?? [], otherClass ?? []].flat(),
      mayBeClass: positive !== undefined && !dropMissing && !missing,
    }
    labelFile?.checkIds(dataset, columnsOf(selection), options.id)
    const ledger = new Ledger(extraction, labelFile)
    const reason = rowsNeededBy(options, selection.scores.length)
    const holder =
      reason &&
      new Holder(
        selection,
        { bytes: host.heldMemory, reason: flagOf(reason) },
        options.ci === 'bootstrap',
      )
    const ranges = rangesFor(dataset.expectedRows ?? UNKNOWN_ROWS)
    const share = new Share(
      engine,
      { ...extraction, cuts: selection.scores.map(() => ranges) },
      holder,
    )
    try {
      const stored = await ingest({
        dataset,
        labelFile,
        share,
        ledger,
        host,
        checkpoint: () => checkpoint('reading', ledger),
      })
      const positiveLabel = ledger.close(dataset.name)

      const sweeps = stored.map((each) => sweepOf(engine, each))
      const positives = sweeps[0].total.positives + ledger.weightlessPositives
      const planned = plots === 'all' ? withAllPlots(options) : options
      const plan = {
        ...planOf(planned, sweeps[0].total, !!selection.weights),
        ...(plots && { outline: true }),
      }
      if (plan.calibration) plan.calibration.binsOnly = !options.calibration
      const plans = stored.map((_, model) =>
        modelPlanOf(plan, model, ledger.isFloat32[model], chosenOn),
      )
      const models = await foldModels(stored, plans, {
        engine,
        helpers: ledger.rows >= MIN_THREADED_ROWS ? host.helpers() : [],
        checkpoint: (fraction) => checkpoint('sweeping', ledger, fraction),
      })
      return {
        name: dataset.name,
        selection,
        ledger,
        balance: balanceOf({ rows: ledger.rows, positives, positiveLabel }, plan.totals),
        plan,
        models: models.map((model, index) =>
          namedModel(selection.scores[index].name, model, sweeps[index], plans[index]),
        ),
        sample: holder?.sample,
        sweeps,
        warnings:
          options.score === undefined
            ? hardPredictionWarnings(dataset, selection, models[0].spread)
            : [],
        close: () => share.close(),
      }
    } catch (error) {
      share.close()
      throw error
    }
  })
}
