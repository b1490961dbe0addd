// Stores each problem's rows, with what must ride along, and sums what needs no sort.

import { MAX_CUTS } from '../backend/backend.js'
import type { Floats } from '../backend/points.js'
import { rangesFor, samplePlaces } from '../engine/cuts.js'
import type { Engine } from '../engine/ranges.js'
import { indicesWhere, pickRows, type Rows, reusable, withoutWeightless } from '../engine/rows.js'
import { SINGLE_RANGE_ROWS } from '../engine/sweep.js'
import type { Shapes, Stores, Workspace } from '../engine/workspace.js'
import { CLASS_STORE, classRows, classShape } from './bootstrap/classes.js'
import { markClass } from './class-codes.js'
import { ClassCounter, type ClassCounts } from './class-counts.js'
import {
  countsClasses,
  type Design,
  hasPool,
  isResampled,
  problemStore,
  type Riders,
  ridersOf,
} from './design.js'
import { costsOf, type Frame, fieldsFor, NO_LABEL, unitMarker } from './frame.js'

/** What one thread has summed, for each division. */
export interface RowSums {
  /** For each problem, the sums of the squared weights, laid out as the rows of CellTallies. */
  squares?: Float64Array[][]
  /** The multiclass counts of each cell that has rows. */
  classes?: (ClassCounts | undefined)[][]
}

/** Rows that have been scanned. */
export interface Sample extends Pick<Engine, 'zeros'> {
  design: Design
  stores: Stores
  /** From each thread. */
  sums: RowSums[]
  /** The number of each frame's first row. */
  firstRows: Float64Array
  classNames: readonly string[]
}

export function sampleShapes(design: Design): Shapes {
  const { settings, scores, rows } = design
  const riders = ridersOf(design).count
  const fields = fieldsFor(settings)
  const size = hasPool(design) ? scores * rows : rows
  const cuts = size <= SINGLE_RANGE_ROWS ? 1 : rangesFor(size, fields.length + riders)
  const shapes: Shapes = {}
  for (let score = 0; score < scores; score++)
    shapes[problemStore(score)] = { fields, riders, cuts }
  if (countsClasses(design) && isResampled(design)) shapes[CLASS_STORE] = classShape(design)
  return shapes
}

function writeBreakEvens({ costFp, costFn }: Frame, { settings }: Design, into: Float64Array) {
  for (let row = 0; row < into.length; row++) {
    const falseAlarm = costFp ? costFp[row] : Number(settings.costFp)
    into[row] = falseAlarm / (falseAlarm + (costFn ? costFn[row] : Number(settings.costFn)))
  }
  return into
}

function addSquares(
  { classes, weights = new Float64Array(0) }: Rows,
  cells: Floats | undefined,
  into: Float64Array,
) {
  for (let row = 0; row < weights.length; row++)
    into[2 * (cells ? cells[row] | 0 : 0) + classes[row]] += weights[row] * weights[row]
}

/** 1 for each row that is positive in this problem. */
export function classesFor(
  { labels, labelClasses, classes }: Frame,
  problem: number,
  take: (rows: number) => Uint8Array,
): Uint8Array {
  return labels
    ? markClass(labels, problem, take(labels.length))
    : (labelClasses?.[problem] ?? classes)
}

export function withLabel(rows: Rows): Rows {
  const { classes } = rows
  if (!classes.includes(NO_LABEL)) return rows
  return pickRows(
    rows,
    indicesWhere(classes.length, (row) => classes[row] !== NO_LABEL),
  )
}

export class SampleCollector {
  private readonly riders: Riders
  private readonly unitsOf: (frame: Frame) => Floats
  private readonly counter?: ClassCounter
  private readonly squares?: Float64Array[][]
  private readonly classRows = classRows()
  private readonly takeClasses = reusable(Uint8Array)
  private readonly takeCosts = reusable(Float64Array)
  private readonly takeLabels = reusable(Float64Array)
  private readonly takeBreakEvens = reusable(Float64Array)

  constructor(
    private readonly design: Design,
    private readonly workspace: Workspace,
  ) {
    const { settings, scores, divisions } = design
    this.riders = ridersOf(design)
    this.unitsOf = unitMarker(settings)
    if (countsClasses(design)) this.counter = new ClassCounter(design, workspace.engine.backend)
    if (settings.weight && (settings.by || settings.find || settings.train || settings.isTraining))
      this.squares = divisions.map((cells) =>
        Array.from({ length: scores }, () => new Float64Array(2 * cells)),
      )
  }

  add(frame: Frame): void {
    const { design, workspace, riders: places } = this
    const { scores, weights, labels, labelClasses, isAll } = frame
    if (hasPool(design)) this.cutAlike(scores)
    const riders = this.ridersIn(frame)
    let costs: Floats | undefined
    for (const [problem, keys] of scores.entries()) {
      const classes = classesFor(frame, problem, this.takeClasses)
      if (problem === 0 || labels || labelClasses)
        costs = costsOf({ ...frame, classes }, this.takeCosts)
      const all = withoutWeightless({ classes, keys, weights, costs, riders })
      const rows = labelClasses ? withLabel(all) : all
      workspace.add(problemStore(problem), rows, isAll)
      for (const [division, squares] of this.squares?.entries() ?? [])
        addSquares(rows, rows.riders?.[places.cells[division]], squares[problem])
    }
    this.counter?.add(frame)
    if (this.counter && isResampled(design))
      workspace.add(CLASS_STORE, this.classRows(frame, riders[places.unit]))
  }

  finish(): RowSums {
    return { squares: this.squares, classes: this.counter?.counts }
  }

  private ridersIn(frame: Frame): Floats[] {
    const { unit, label, breakEven } = this.riders
    const { length } = frame.classes
    const riders: Floats[] = frame.cells?.filter((cells) => cells !== undefined) ?? []
    if (unit >= 0) riders.push(this.unitsOf(frame))
    if (label >= 0) {
      const labels = this.takeLabels(length)
      labels.set(frame.labels ?? [])
      riders.push(labels)
    }
    if (breakEven >= 0)
      riders.push(writeBreakEvens(frame, this.design, this.takeBreakEvens(length)))
    return riders
  }

  /** Gives all problems the same cuts, so their stores can be joined for micro averages. */
  private cutAlike(scores: Floats[]): void {
    const rows = scores[0].length
    if (rows === 0) return
    this.workspace.settleAlike([...scores.keys()].map(problemStore), () =>
      samplePlaces(rows * scores.length, (MAX_CUTS + 1) / 2).map(
        (place) => scores[Math.floor(place / rows)][place % rows],
      ),
    )
  }
}
