// The groups that are not listed. Their rows are stored by group, with every column riding along,
// and a few whole groups at a time are then a small table for the estimator.

import type { Field } from '../../backend/backend.js'
import type { Floats } from '../../backend/points.js'
import { rangesFor } from '../../engine/cuts.js'
import { type Groups, rowsOfBatches } from '../../engine/groups.js'
import { keyCuts, nameAt } from '../../engine/keys.js'
import { runningLocally } from '../../engine/local-run.js'
import type { Runner } from '../../engine/pass.js'
import type { Engine } from '../../engine/ranges.js'
import { indicesWhere, type Rows, reusable } from '../../engine/rows.js'
import { freshZeros, Scratch } from '../../engine/scratch.js'
import type { StoreShape } from '../../engine/store.js'
import { PAUSE, type Steps, type Work } from '../../engine/work.js'
import { Workspace } from '../../engine/workspace.js'
import { resampledOf } from '../../estimate/bootstrap/intervals.js'
import { resample } from '../../estimate/bootstrap/resample.js'
import type { CellObjects } from '../../estimate/cell.js'
import { cellTotalsFor } from '../../estimate/cell-state.js'
import { classKeys, classPlacer } from '../../estimate/class-codes.js'
import { countsClasses, type Design, isResampled } from '../../estimate/design.js'
import { type Estimates, estimate } from '../../estimate/estimate.js'
import { type Frame, pickFrame, unitMarker } from '../../estimate/frame.js'
import { type Sample, SampleCollector, sampleShapes } from '../../estimate/sample.js'
import type { Setup } from '../analysis.js'
import { ClusterTally } from './clustering.js'
import { countAlerts, countColumns, countRows, emptyCounts } from './counts.js'
import { profilerOf } from './profiles.js'
import { type GroupTable, placesOf, type SlicingPlan } from './table.js'

export const rowStore = (slicing: number) => `groups ${slicing}`

/** The further columns that are stored with each row, after its scores and any labels. */
function extrasOf(setup: Setup) {
  const { settings, hasPredictions } = setup
  const wanted = {
    labels: countsClasses(setup),
    predictions: countsClasses(setup) && hasPredictions,
    costFp: settings.costFp === true,
    costFn: settings.costFn === true,
    units: isResampled(setup),
    isUnlabelled: settings.isJoined,
  }
  return (Object.keys(wanted) as (keyof typeof wanted)[]).filter((name) => wanted[name])
}

const labelsIn = ({ settings, scores }: Setup) =>
  settings.multilabel && !settings.hasNoLabels ? scores : 0

export function rowShape(setup: Setup): StoreShape {
  const fields: Field[] = setup.settings.weight ? ['keys', 'weights'] : ['keys']
  const riders = setup.scores + labelsIn(setup) + extrasOf(setup).length
  return { fields, riders, cuts: keyCuts(rangesFor(setup.rows, fields.length + riders)) }
}

/** Returns a function from a frame to the columns to store. Its next call overwrites them. */
export function rowMaker(setup: Setup): (frame: Frame, areLabelled: boolean) => Omit<Rows, 'keys'> {
  const extras = extrasOf(setup)
  const takers = Array.from({ length: labelsIn(setup) + extras.length }, () =>
    reusable(Float64Array),
  )
  const unitsOf = unitMarker(setup.settings)
  return (frame, areLabelled) => {
    const { classes, weights, scores, labelClasses = [], classNames = [] } = frame
    const riders = takers.map((take, at): Floats => {
      const [into, name] = [take(classes.length), extras[at - labelsIn(setup)]]
      if (name === 'isUnlabelled') return into.fill(+!areLabelled)
      if (!areLabelled) return into.fill(0)
      if (name === 'units') return unitsOf(frame)
      if (name === 'costFp' || name === 'costFn') return frame[name] as Floats
      if (name) return classKeys(frame[name] as Int32Array, classNames, into)
      into.set(labelClasses[at])
      return into
    })
    return { classes, weights, riders: [...scores, ...riders] }
  }
}

/** Rebuilds frames from stored groups. Rows without labels get frames of their own. */
function* framesOf(
  groups: Groups,
  { setup, reading }: SlicingPlan,
  zeros = freshZeros,
): Generator<[Frame, areLabelled: boolean]> {
  const { classNames } = reading
  const { scores } = setup
  const extras = extrasOf(setup)
  const codesOf = (keys?: Floats) => keys && classPlacer(classNames)(keys)
  for (const { classes, weights, riders = [] } of groups.slices()) {
    const firstExtra = scores + labelsIn(setup)
    const own = Object.fromEntries(extras.map((name, at) => [name, riders[firstExtra + at]]))
    const frame: Frame = {
      number: 0,
      isAll: !!groups.members,
      classes,
      // Copied out of the backend's columns, which the estimator is about to overwrite.
      weights: weights?.slice(),
      scores: riders.slice(0, scores),
      labelClasses:
        firstExtra > scores
          ? riders.slice(scores, firstExtra).map((each) => new Uint8Array(each))
          : undefined,
      classNames,
      labels: codesOf(own.labels),
      predictions: codesOf(own.predictions),
      costFp: own.costFp,
      costFn: own.costFn,
      units: own.units,
      cells: [groups.count > 1 ? zeros(classes.length) : undefined],
    }
    frame.cells?.[0]?.set(groups.members as Int32Array)
    if (!own.isUnlabelled?.includes(1)) yield [frame, true]
    else
      for (const mark of [0, 1])
        yield [
          pickFrame(
            frame,
            indicesWhere(classes.length, (row) => own.isUnlabelled[row] === mark),
          ),
          !mark,
        ]
  }
}

/** Stores the frames as a temporary sample, and calls `use` with it. */
function* withSample<Result>(
  engine: Engine,
  design: Design,
  frames: Iterable<Frame>,
  known: Pick<Sample, 'classNames'> & Partial<Pick<Sample, 'firstRows'>>,
  use: (run: Runner, sample: Sample) => Steps<Result>,
): Work<Result> {
  const workspace = new Workspace(engine, sampleShapes(design))
  try {
    const collector = new SampleCollector(design, workspace)
    const firstRows = [0]
    for (const frame of frames) {
      const number = firstRows.length - 1
      collector.add({ ...frame, number })
      firstRows.push(firstRows[number] + frame.classes.length)
      yield PAUSE
    }
    const sample = {
      design,
      stores: workspace.finish(),
      sums: [collector.finish()],
      firstRows: Float64Array.from(firstRows),
      zeros: engine.zeros,
      ...known,
    }
    return yield* runningLocally(engine, (run) => use(run, sample))
  } finally {
    workspace.release()
  }
}

function* labelledFrames(groups: Groups, plan: SlicingPlan): Generator<Frame> {
  for (const [frame, areLabelled] of framesOf(groups, plan)) if (areLabelled) yield frame
}

/** Each group's labelled rows, as frames of their own. */
function* eachGroup(
  groups: Groups,
  [frame]: Frame[],
  plan: SlicingPlan,
): Generator<Iterable<Frame>> {
  if (groups.count === 1) return yield frame ? [frame] : labelledFrames(groups, plan)
  for (const rows of rowsOfBatches(frame.cells?.[0] ?? [], 1, groups.count))
    yield [{ ...pickFrame(frame, rows), cells: undefined }]
}

/** The whole table's `firstRows` give each row the same draws here as in that table's bootstrap. */
function* resampleGroups(
  engine: Engine,
  groups: Groups,
  kept: Frame[],
  plan: SlicingPlan,
  { totals }: Estimates,
  firstRows: Float64Array,
): Work<CellObjects[]> {
  const { problems, pairs, classNames, settings } = plan.reading
  const cursors = problems.map(({ plan }, at) => cellTotalsFor(totals[at], plan))
  const all: CellObjects[] = []
  for (const frames of eachGroup(groups, kept, plan)) {
    const group = all.length
    const design = {
      ...plan.setup,
      rows: groups.negatives[group] + groups.positives[group],
      divisions: [1],
    }
    const own = problems.map((problem, at) => {
      const [sampled, reweighted] = [true, false].map((isSampled) =>
        cursors[at]({ isSampled }).moveTo(group).copy(),
      )
      return { ...problem, plan: { ...problem.plan, sampled, totals: reweighted } }
    })
    const tally = settings.cluster && new ClusterTally()
    const replicates = yield* withSample(
      engine,
      design,
      tally?.counting(frames) ?? frames,
      { classNames, firstRows },
      (run, sample) => resample(run, sample, own),
    )
    const clustering = tally?.finish()
    // Every replicate of one cluster is the same, which would pass for certainty.
    if (clustering?.count === 1)
      for (const figures of [replicates.classes, ...replicates.problems.map((own) => own.figures)])
        for (const values of Object.values(figures)) values.fill(NaN)
    all.push({ resampled: resampledOf(replicates, pairs, settings), clustering })
  }
  return all
}

export function objectsOf(
  { classesIn }: Estimates,
  groups: ArrayLike<number>,
): CellObjects[] | undefined {
  return classesIn(0) && Array.from(groups, (group) => ({ classes: classesIn(group) }))
}

const newScratch = () => new Scratch()

/**
 * Computes the figures of some stored groups. Those with fewer rows than `leastDetailed` get only
 * the basic ones. `firstRows` are the whole table's. The next call overwrites the result.
 */
export function* tableOf(
  workspace: Workspace,
  groups: Groups,
  plan: SlicingPlan,
  firstRows: Float64Array,
  leastDetailed: number,
): Work<GroupTable> {
  const { setup, reading } = plan
  const { count, names } = groups
  const { engine } = workspace
  const scratch = workspace.shared(newScratch)
  scratch.reset()
  const { zeros } = scratch
  const counts = emptyCounts(setup, plan.place, count, (group) => nameAt(names, group), zeros)
  /** Frames kept for the bootstrap: a single slice cannot be read again after the estimator. */
  const kept: Frame[] = []
  const rowsOf = (group: number) => groups.negatives[group] + groups.positives[group]
  const profiler = profilerOf(engine.backend, count, rowsOf, plan)
  let rows = 0
  function* counted(): Generator<Frame> {
    for (const [frame, areLabelled] of framesOf(groups, plan, zeros)) {
      countRows(setup, frame, frame.cells?.[0], areLabelled, counts)
      countAlerts(frame, plan.cutoffs, counts)
      if (!areLabelled) continue
      if (groups.members) kept.push(frame)
      profiler?.add(frame)
      yield frame
    }
  }
  if (setup.settings.hasNoLabels) {
    for (const _ of counted()) yield PAUSE
    return { names, columns: [names.keys, ...countColumns(counts)] }
  }

  for (let group = 0; group < count; group++) rows += rowsOf(group)
  const settings = isResampled(setup) ? { ...setup.settings, ci: undefined } : setup.settings
  const design = { ...setup, settings, rows, divisions: [count] }
  const detailed =
    leastDetailed > 0 ? indicesWhere(count, (group) => rowsOf(group) >= leastDetailed) : undefined
  const asked = [{ division: 0, detailed, plans: reading.problems.map(({ plan }) => plan) }]
  const { classNames, pairs } = reading
  const { estimates } = yield* withSample(
    { ...engine, zeros },
    design,
    counted(),
    { classNames },
    (run, sample) => estimate(run, sample, asked, pairs),
  )
  const columns = [names.keys, ...countColumns(counts), ...estimates[0].columns]
  const objects = objectsOf(estimates[0], [...Array(countsClasses(setup) ? count : 0).keys()])
  const profiles = profiler?.finish()
  if (!isResampled(setup)) return { names, columns, objects, profiles }

  const all = yield* resampleGroups(engine, groups, kept, plan, estimates[0], firstRows)
  // The replicates allow for weights and clusters, which DeLong's variance does not.
  for (const [problem, { variance }] of placesOf(plan).slice(0, setup.scores).entries())
    columns[variance].set(
      all.map((each) => Number(each.resampled?.problems[problem].rocAuc?.standardError) ** 2),
    )
  return {
    names,
    columns,
    profiles,
    objects: all.map((own, group) => ({ ...objects?.[group], ...own })),
  }
}
