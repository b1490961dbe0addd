// Keeps every row in memory, for the figures that cannot be read off the sweep.

import { BOOTSTRAP_BYTES_PER_ROW } from '../analysis/bootstrap.js'
import { AMOUNT_COLUMNS, type Sample, TEXT_COLUMNS } from '../analysis/sample.js'
import { Growing } from '../engine/growing.js'
import { RocsweepError } from '../errors.js'
import { Dictionary } from '../input/dictionary.js'
import { grouped } from '../text.js'
import type { Selection } from './columns.js'

// What the work takes, generously. A growing column is briefly held twice, and then sorted or copied.
const BYTES_PER_VALUE = 32
const RANKING_BYTES_PER_ROW = 32
const BYTES_PER_NAME = 160
const BYTES_PER_GROUP_AND_MODEL = 700

export interface Allowance {
  bytes: number
  /** The flag that needs the rows, for the message. */
  reason: string
}

export function checkAllowance({ bytes, reason }: Allowance, rows: number, needed: number): void {
  if (needed <= bytes) return
  const message = `${reason} needs every row in memory, and the first ${grouped(rows)} already need more than --memory allows. Raise --memory, or leave out ${reason}.`
  throw new RocsweepError('LIMIT_EXCEEDED', message)
}

export function heldBytes(rows: number, columns: number): number {
  return rows * (columns * BYTES_PER_VALUE + RANKING_BYTES_PER_ROW)
}

export class Holder {
  private readonly classes = new Growing(Uint8Array)
  private readonly scores: Growing<Float64Array>[]
  private readonly amounts
  private readonly texts

  constructor(
    selection: Selection,
    private readonly allowance: Allowance,
    private readonly resamples: boolean,
  ) {
    this.scores = selection.scores.map(() => new Growing(Float64Array))
    this.amounts = AMOUNT_COLUMNS.filter((name) => selection[name]).map((name) => ({
      name,
      values: new Growing(Float64Array),
    }))
    this.texts = TEXT_COLUMNS.filter((name) => selection[name]).map((name) => ({
      name,
      codes: new Growing(Int32Array),
      dictionary: new Dictionary(),
    }))
  }

  get sample(): Sample {
    const sample: Sample = {
      classes: this.classes.values,
      scores: this.scores.map(({ values }) => values),
    }
    for (const { name, values } of this.amounts) sample[name] = values.values
    for (const { name, codes, dictionary } of this.texts)
      sample[name] = { codes: codes.values, names: dictionary.names }
    return sample
  }

  add(batch: Sample): void {
    this.classes.append(batch.classes)
    for (const [model, scores] of this.scores.entries()) scores.append(batch.scores[model])
    for (const { name, values } of this.amounts) values.append(batch[name] ?? [])
    for (const { name, codes, dictionary } of this.texts) {
      codes.append(dictionary.recode(batch[name]?.codes ?? [], batch[name]?.names ?? []))
    }
    checkAllowance(this.allowance, this.classes.length, this.bytesNeeded())
  }

  private bytesNeeded(): number {
    const rows = this.classes.length
    const models = this.scores.length
    const names = this.texts.map(
      ({ name, dictionary }) =>
        dictionary.names.length *
        (BYTES_PER_NAME + (name === 'by' ? models * BYTES_PER_GROUP_AND_MODEL : 0)),
    )
    const resampling = this.resamples ? rows * models * BOOTSTRAP_BYTES_PER_ROW : 0
    return (
      names.reduce((sum, bytes) => sum + bytes, resampling) +
      heldBytes(rows, models + this.amounts.length + this.texts.length)
    )
  }
}
