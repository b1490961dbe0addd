// One thread's part of the scan: it passes each frame to every analysis's collector.

import type { Collector, Setup } from '../analyses/analysis.js'
import { GroupFinder } from '../analyses/groups/listed.js'
import { analysesFor } from '../analyses/list.js'
import type { Floats } from '../backend/points.js'
import type { Engine } from '../engine/ranges.js'
import { reusable } from '../engine/rows.js'
import { joinStores, type Shapes, type Stores, Workspace } from '../engine/workspace.js'
import type { Frame } from '../estimate/frame.js'
import { softmaxer } from './softmax.js'

export interface ScanResult {
  stores: Stores
  /** One for each analysis that is wanted. */
  collected: unknown[]
}

function shapesFor(setup: Setup): Shapes {
  return Object.assign({}, ...analysesFor(setup).map(({ scanStores }) => scanStores?.(setup)))
}

function negate(values: Floats, into: Float64Array): Float64Array {
  for (let row = 0; row < into.length; row++) into[row] = 0 - values[row]
  return into
}

export class Scan {
  readonly workspace: Workspace
  private readonly collectors: (Collector<unknown> | undefined)[]
  private readonly finders: (GroupFinder | undefined)[]
  private readonly negatedScores: (((rows: number) => Float64Array) | false)[]
  private readonly softmax?: (frame: Frame) => Frame

  /** Given another thread's `shapes`, it uses the same cuts. */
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
    this.finders = setup.listed?.map((names) => names && new GroupFinder(names)) ?? []
  }

  add(given: Frame): void {
    const frame = this.prepared(given)
    for (const collector of this.collectors) collector?.add(frame)
  }

  private prepared(given: Frame): Frame {
    const { by = [] } = given
    const cells = this.finders.flatMap((finder, place) =>
      finder ? [finder.cellsOf(by[place])] : [],
    )
    return { ...(this.softmax?.(given) ?? this.oriented(given)), cells: [undefined, ...cells] }
  }

  /** Negates the scores of reversed models, so that a higher score always means positive. */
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
    const frame = this.prepared(given)
    for (const collector of this.collectors) collector?.addUnlabelled?.(frame)
  }

  /** The shapes that other threads need to join in. Undefined until the cuts are fixed. */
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
