// One thread's part of the scan: it stores each score of the frames that it is given, and shows those
// frames to every analysis.

import type { Collector, Setup } from '../analyses/analysis.js'
import { costsOf, type Frame, fieldsFor } from '../analyses/frame.js'
import { analysesFor } from '../analyses/list.js'
import { softmaxer } from '../analyses/softmax.js'
import type { Floats } from '../backend/backend.js'
import { rangesFor } from '../engine/cuts.js'
import type { Engine } from '../engine/ranges.js'
import { reusable, withoutWeightless } from '../engine/rows.js'
import { SINGLE_RANGE_ROWS } from '../engine/sweep.js'
import { joinStores, type Shapes, type Stores, Workspace } from '../engine/workspace.js'

export interface ScanResult {
  stores: Stores
  /** One for each analysis that is wanted. */
  collected: unknown[]
}

export const scoreStore = (score: number) => `score ${score}`

function shapesFor(setup: Setup): Shapes {
  const { settings, scores, rows } = setup
  const analyses = analysesFor(setup)
  const fields = fieldsFor(settings)
  const riders = analyses.filter(({ rider }) => rider).length
  const shapes: Shapes = {}
  const cuts = rows <= SINGLE_RANGE_ROWS ? 1 : rangesFor(rows, fields.length + riders)
  for (let score = 0; score < scores; score++) shapes[scoreStore(score)] = { fields, riders, cuts }
  return Object.assign(shapes, ...analyses.map(({ scanStores }) => scanStores?.(setup)))
}

function oneVersusRest(labels: Int32Array, label: number, classes: Uint8Array): Uint8Array {
  for (let row = 0; row < classes.length; row++) classes[row] = +(labels[row] === label)
  return classes
}

function negate(values: Floats, into: Float64Array): Float64Array {
  for (let row = 0; row < into.length; row++) into[row] = 0 - values[row]
  return into
}

export class Scan {
  readonly workspace: Workspace
  private readonly collectors: (Collector<unknown> | undefined)[]
  private readonly riders: ((frame: Frame) => Floats)[]
  private readonly negatedScores: (((rows: number) => Float64Array) | false)[]
  private readonly softmax?: (frame: Frame) => Frame
  private readonly costs = reusable(Float64Array)
  private readonly classes = reusable(Uint8Array)

  /** Another thread's `shapes` make this one cut as that one does. */
  constructor(
    engine: Engine,
    setup: Setup,
    private readonly shapes = shapesFor(setup),
  ) {
    const analyses = analysesFor(setup)
    if (setup.settings.multiclass && setup.settings.logits) this.softmax = softmaxer()
    this.workspace = new Workspace(engine, shapes)
    this.collectors = analyses.map(({ collect }) => collect?.(setup, this.workspace))
    this.negatedScores = setup.reversed?.map((is) => is && reusable(Float64Array)) ?? []
    this.riders = analyses.flatMap(({ rider }) => rider?.(setup) ?? [])
  }

  add(given: Frame): void {
    const frame = this.softmax?.(given) ?? this.oriented(given)
    const { labels, weights, isAll } = frame
    const costs = costsOf(frame, this.costs)
    const riders = frame.scores.length > 0 ? this.riders.map((rider) => rider(frame)) : []
    for (const [score, keys] of frame.scores.entries()) {
      const classes = labels
        ? oneVersusRest(labels, score, this.classes(keys.length))
        : (frame.labelClasses?.[score] ?? frame.classes)
      this.workspace.add(
        scoreStore(score),
        withoutWeightless({ classes, keys, weights, costs, riders }),
        isAll,
      )
    }
    for (const collector of this.collectors) collector?.add(frame)
  }

  /** From here on, a higher score always means positive. */
  private oriented(frame: Frame): Frame {
    if (!this.negatedScores.some(Boolean)) return frame
    const scores = frame.scores.map((values, score) => {
      const take = this.negatedScores[score]
      return take ? negate(values, take(values.length)) : values
    })
    return { ...frame, scores, ownScores: frame.scores }
  }

  get takesUnlabelled(): boolean {
    return this.collectors.some((collector) => collector?.addUnlabelled)
  }

  addUnlabelled(given: Frame): void {
    const frame = this.oriented(given)
    for (const collector of this.collectors) collector?.addUnlabelled?.(frame)
  }

  /** What other threads need before they can join in. Undefined until the first rows have fixed the cuts. */
  get settledShapes(): Shapes | undefined {
    return this.workspace.settled(this.shapes)
  }

  /** Fixes every store's cuts from the rows so far. */
  settle(): Shapes {
    for (const name of Object.keys(this.shapes)) this.workspace.settle(name)
    return this.settledShapes as Shapes
  }

  finish(): ScanResult {
    return {
      stores: this.workspace.finish(),
      collected: this.collectors.map((collector) => collector?.finish?.()),
    }
  }
}

/** Joins what several threads have scanned. */
export function joinScans(scans: readonly ScanResult[]): {
  stores: Stores
  collected: unknown[][]
} {
  return {
    stores: joinStores(scans.map(({ stores }) => stores)),
    collected: scans[0].collected.map((_, analysis) =>
      scans.map(({ collected }) => collected[analysis]),
    ),
  }
}
