// A table whose rows are all in memory, as one frame.

import type { Scanned, Setup } from '../analyses/analysis.js'
import { listedGroups } from '../analyses/groups/listed.js'
import { PLAIN_SLICING } from '../analyses/groups/slicing.js'
import { isReversed } from '../analyses/reversed.js'
import type { Engine } from '../engine/ranges.js'
import { wait } from '../engine/work.js'
import type { Frame } from '../estimate/frame.js'
import type { Settings } from '../options/settings.js'
import type { Scannable } from './run.js'
import { joinScans, Scan } from './scan.js'

export interface Arrays extends Partial<Pick<Scanned, 'positiveLabel' | 'classNames'>> {
  frame: Omit<Frame, 'number'>
  /** One for each column of scores. */
  names: readonly string[]
  /** One for each feature. */
  featureNames?: string[]
  /** The costs, where they are not the study's. */
  costs?: Pick<Settings, 'costFp' | 'costFn'>
}

export function countWeightlessPositives({
  classes,
  weights,
}: Pick<Frame, 'classes' | 'weights'>): number {
  let count = 0
  for (let row = weights?.indexOf(0) ?? -1; weights && row >= 0; row = weights.indexOf(0, row + 1))
    count += classes[row]
  return count
}

function scanArrays(engine: Engine, arrays: Arrays, asked: Settings): Scanned {
  const { frame, names, costs, positiveLabel = '', classNames = [] } = arrays
  const rows = frame.classes.length
  // Training or reference rows may differ from the main ones in having weights or ids.
  const settings: Settings = {
    ...asked,
    ...costs,
    weight: frame.weights && true,
    id: frame.id && asked.id,
  }
  const setup: Setup = {
    hasPredictions: !!frame.predictions,
    settings,
    scores: names.length,
    reversed: names.map((name) => isReversed(settings, name)),
    features: arrays.featureNames,
    rows,
    slicings: frame.by?.map(() => PLAIN_SLICING) ?? [],
    slicingPlaces: asked.isReference && asked.by ? [frame.by ? 0 : { lacks: 'by' }] : undefined,
  }
  setup.listed = listedGroups(setup, frame.by ?? [])
  const scan = new Scan(engine, setup)
  scan.add({ ...frame, number: 0, isAll: true })
  return {
    ...joinScans([scan.finish()]),
    release: () => scan.workspace.release(),
    setup,
    rows,
    firstRows: new Float64Array(1),
    scores: names.map((name, score) => ({
      name,
      floatWidth: frame.scores[score] instanceof Float32Array ? 32 : 64,
    })),
    positiveLabel,
    weightlessPositives: countWeightlessPositives(frame),
    classNames,
  }
}

export function arrayTable(engine: Engine, arrays: Arrays): Scannable<Scanned> {
  return (settings) => wait(scanArrays(engine, arrays, settings))
}
