// What the scan keeps of the features: stores of their numbers, words and rows, and some sums.

import { rangesFor } from '../../engine/cuts.js'
import { keyCuts } from '../../engine/keys.js'
import { countOnes, gather, indicesWhere } from '../../engine/rows.js'
import { SAMPLE_ROWS, type StoreShape } from '../../engine/store.js'
import { SINGLE_RANGE_ROWS } from '../../engine/sweep.js'
import type { Shapes, Workspace } from '../../engine/workspace.js'
import type { FeatureValues, Frame } from '../../estimate/frame.js'
import { flagOfWord } from '../../input/features.js'
import { emptyMoments, joinMoments, type Moments, momentsAdder } from '../../metrics/moments.js'
import { loosely } from '../../text.js'
import type { Collector, Setup } from '../analysis.js'
import { rowCollector } from './duplicates.js'
import { countCodes, levelsShape, storeCounts } from './levels.js'
import { PATTERN_TAG, patternCollector } from './patterns.js'
import type { ByClass } from './report.js'
import { valueCollector, valueStore } from './values.js'

/** A table that is read first fixes the cuts before the size of the other is known. */
const SHARED_RANGES = 512

export interface Census extends Pick<FeatureValues, 'isFloat32' | 'isCompound'> {
  numbers: ByClass
  words: ByClass
  missingWords: Set<string>
  /**
   * With a reference: how many rows hold 0 or false, and 1 or true. A frame's count stops at its
   * first other value.
   */
  flags: number[]
}

export interface Collected {
  rows: ByClass
  /** One for each feature. */
  censuses: Census[]
  moments: Moments
}

export const sizeOf = ({ positive, negative }: ByClass) => positive + negative

function addTo(total: ByClass, { positive, negative }: ByClass): void {
  total.positive += positive
  total.negative += negative
}

/** The index of a feature among another table's `names`, matched loosely if need be, or -1. */
export function placeAmong(names: readonly string[] = [], name: string): number {
  const place = names.indexOf(name)
  return place >= 0 ? place : names.findIndex((each) => loosely(each) === loosely(name))
}

/** A feature gets the same tag in both tables, so that their levels are counted together. */
export function tagsOf({ features = [], settings: { referenceFeatures } }: Setup): number[] {
  const earlier = referenceFeatures?.names ?? []
  return features.map((name, feature) => {
    const place = placeAmong(earlier, name)
    return PATTERN_TAG + 1 + (place >= 0 ? place : earlier.length + feature)
  })
}

/** The features that rows are compared on, in the order of the training table's. */
export function comparedOf({ features = [], settings }: Setup): number[] {
  const all = settings.trainingFeatures ?? features
  const kept = all.filter((name) => placeAmong(settings.rowIds, name) < 0)
  return (kept.length > 0 ? kept : all).map((name) => placeAmong(features, name))
}

export function featureStores({ settings, features = [], rows }: Setup): Shapes {
  const { isTraining, isReference, train, referenceFeatures } = settings
  const ranges = train || isTraining ? SHARED_RANGES : rangesFor(rows)
  const fingerprints: StoreShape = { fields: ['keys'], riders: 1, cuts: keyCuts(ranges) }
  const shapes: Shapes = isReference ? {} : { rows: fingerprints }
  if (train || isTraining) shapes.copies = fingerprints
  if (isTraining) return shapes
  const own = isReference ? SHARED_RANGES : rows <= SINGLE_RANGE_ROWS ? 1 : rangesFor(rows)
  for (const [feature, name] of features.entries()) {
    const cuts = referenceFeatures?.cuts[placeAmong(referenceFeatures.names, name)] ?? own
    shapes[valueStore(feature)] = { fields: ['keys'], cuts }
  }
  const levels = levelsShape(
    keyCuts(isReference || referenceFeatures ? SHARED_RANGES : rangesFor(rows)),
  )
  return { ...shapes, levels }
}

function addFlags({ numbers, words }: FeatureValues, into: number[]): void {
  const ofWords = words?.values.map(flagOfWord) ?? []
  for (let row = 0; row < numbers.length; row++) {
    const flag = words && words.codes[row] >= 0 ? ofWords[words.codes[row]] : numbers[row]
    if (flag === 0 || flag === 1) into[flag]++
    else if (!Number.isNaN(flag)) return
  }
}

export function featureCollector(setup: Setup, workspace: Workspace): Collector<Collected> {
  const { features: names = [], settings } = setup
  const { isTraining, isReference } = settings
  const isMain = !isTraining && !isReference
  const none = () => ({ positive: 0, negative: 0 })
  const collected: Collected = {
    rows: none(),
    censuses: names.map(() => ({
      numbers: none(),
      words: none(),
      missingWords: new Set(),
      flags: [0, 0],
    })),
    moments: emptyMoments(isMain ? names.length : 0),
  }
  const tags = tagsOf(setup)
  const addValues = valueCollector(workspace)
  const addMoments = momentsAdder(collected.moments)
  const addPatterns = patternCollector(workspace)
  const addRows = rowCollector(workspace, 'rows', comparedOf(setup), isTraining)
  const addCopies = rowCollector(workspace, 'copies', comparedOf(setup), isTraining)

  function addWords(feature: number, { words }: FeatureValues, { classes }: Frame): ByClass {
    if (!words) return none()
    const counts = countCodes(words.codes, classes, words.values.length)
    const used = indicesWhere(words.values.length, (code) => counts[0][code] + counts[1][code] > 0)
    const [negatives, positives] = counts.map((all) =>
      gather(all, used, new Float64Array(used.length)),
    )
    const levels = Array.from(used, (code) => words.values[code])
    storeCounts(workspace, { tag: tags[feature], isReference }, levels, negatives, positives)
    const sum = (values: Float64Array) => values.reduce((total, rows) => total + rows, 0)
    return { positive: sum(positives), negative: sum(negatives) }
  }

  function add(frame: Frame): void {
    const { classes, features = [] } = frame
    const positive = countOnes(classes)
    addTo(collected.rows, { positive, negative: classes.length - positive })
    if (!isReference) addRows(frame)
    if (isTraining || settings.train) addCopies(frame)
    const incomplete: number[] = []
    const numeric = features.map((featureValues, feature) => {
      const census = collected.censuses[feature]
      census.isFloat32 ||= featureValues.isFloat32
      census.isCompound ||= featureValues.isCompound
      for (const word of featureValues.missingWords ?? []) census.missingWords.add(word)
      if (isTraining || featureValues.isCompound) return undefined
      if (isReference || settings.referenceFeatures) addFlags(featureValues, census.flags)
      const numbers = addValues(feature, featureValues.numbers, frame)
      const words = addWords(feature, featureValues, frame)
      addTo(census.numbers, numbers)
      addTo(census.words, words)
      if (sizeOf(numbers) + sizeOf(words) < classes.length) incomplete.push(feature)
      return sizeOf(numbers) > 0 ? featureValues.numbers : undefined
    })
    // Other threads wait for every store's cuts, and a column may have few numbers, or none.
    if (!isTraining && sizeOf(collected.rows) >= SAMPLE_ROWS)
      for (const feature of names.keys()) workspace.settle(valueStore(feature))
    if (!isMain || classes.length === 0) return
    addMoments(numeric)
    addPatterns(frame, incomplete)
  }
  return { add, finish: () => collected }
}

/** Joins what several threads have collected, without changing the inputs. */
export function joinCollected([first, ...others]: readonly Collected[]): Collected {
  const joined = structuredClone(first)
  for (const { rows, censuses, moments } of others) {
    addTo(joined.rows, rows)
    joinMoments(joined.moments, moments)
    for (const [feature, census] of joined.censuses.entries()) {
      const { numbers, words, missingWords, flags, isFloat32, isCompound } = censuses[feature]
      census.flags = census.flags.map((rows, flag) => rows + flags[flag])
      addTo(census.numbers, numbers)
      addTo(census.words, words)
      for (const word of missingWords) census.missingWords.add(word)
      census.isFloat32 ||= isFloat32
      census.isCompound ||= isCompound
    }
  }
  return joined
}
