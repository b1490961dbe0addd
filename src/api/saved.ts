// An accumulator's rows as a NumPy .npz, which docs/api.md describes. This is stored data: every
// version that was ever written must stay readable.

import type { Floats } from '../backend/points.js'
import { countOnes, nextNaN } from '../engine/rows.js'
import { RocsweepError } from '../errors.js'
import { POSITIVE_OPTION } from '../input/arrays.js'
import { BinaryLabels } from '../input/labels.js'
import type { RowGroups } from './row-groups.js'
import { groupsIn, HEADER_BYTES, npyOf, npyOfGroups, valuesIn } from './stored-npy.js'
import { asciiBytes, asciiText, damaged, startsWithMember, ZipReader, zip } from './stored-zip.js'

export interface Contents {
  known: BinaryLabels
  classes: Uint8Array
  scores: Floats
  weights?: Floats
  groups?: RowGroups
  positives: number
}

const MARKER = 'rocsweep.npy'
const FORMAT = 'rocsweep accumulator'
const VERSION = 1

interface Description {
  format: typeof FORMAT
  version: number
  rows: number
  labels: string[]
  /** Null unless the `positive` option was given. */
  positive: string | null
  float32: boolean
  weighted: boolean
  grouped: boolean
}

function asciiJson(value: unknown): string {
  return JSON.stringify(value).replace(
    /[\u007f-\uffff]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  )
}

export function bytesOf(contents: Contents): Uint8Array<ArrayBuffer> {
  const { known, classes, scores, weights, groups } = contents
  const rows = classes.length
  const description: Description = {
    format: FORMAT,
    version: VERSION,
    rows,
    labels: known.seen,
    positive: known.positiveName ?? null,
    float32: scores instanceof Float32Array,
    weighted: !!weights,
    grouped: !!groups,
  }
  const text = asciiBytes(asciiJson(description))
  const members = [
    { name: MARKER, data: npyOf(text, `|S${text.length}`) },
    { name: 'label.npy', data: npyOf(classes, '|u1', rows) },
    { name: 'score.npy', data: npyOf(scores, `<f${scores.BYTES_PER_ELEMENT}`, rows) },
  ]
  if (weights)
    members.push({ name: 'weight.npy', data: npyOf(new Float64Array(weights), '<f8', rows) })
  if (groups) members.push({ name: 'group.npy', data: npyOfGroups(groups) })
  return zip(members)
}

function foreign(): RocsweepError {
  const message =
    'These bytes are not a saved accumulator, or their start is damaged. `from` takes what toBytes() returned.'
  return new RocsweepError('MALFORMED_FILE', message)
}

function parsed(text: string): Description {
  try {
    return Object(JSON.parse(text))
  } catch {
    throw foreign()
  }
}

function descriptionIn(npy: Uint8Array): Description {
  const description = parsed(asciiText(npy.subarray(HEADER_BYTES)))
  const { format, version, rows, labels, positive, float32, weighted, grouped } = description
  if (format !== FORMAT) throw foreign()
  if (version > VERSION) {
    const message = `This accumulator was saved in version ${version} of the format, and this release reads up to version ${VERSION}. Upgrade rocsweep.`
    throw new RocsweepError('MALFORMED_FILE', message)
  }
  const isValid =
    version === VERSION &&
    Number.isSafeInteger(rows) &&
    Array.isArray(labels) &&
    labels.length <= 2 &&
    labels.every((label) => typeof label === 'string') &&
    (positive === null || typeof positive === 'string') &&
    [float32, weighted, grouped].every((flag) => typeof flag === 'boolean')
  if (!isValid) throw damaged('its description is not valid')
  return description
}

/** A checksum does not show that the writer was right, so the rows are checked as a batch is. */
function checkRows({ known, classes, scores, weights, positives }: Contents): void {
  const sides = known.seen.map((label) => known.classOf(label))
  const fitsLabels =
    positives >= 0 &&
    sides.includes(1) === positives > 0 &&
    sides.includes(0) === positives < classes.length
  if (!fitsLabels) throw damaged('its rows do not fit its labels')
  if (nextNaN(scores) < scores.length) throw damaged('a score is NaN')
  if (weights?.some((weight) => !(weight >= 0 && weight < Infinity)))
    throw damaged('a weight is negative or not finite')
}

export function contentsOf(bytes: Uint8Array): Contents {
  if (!startsWithMember(bytes, MARKER)) throw foreign()
  const archive = new ZipReader(bytes)
  const { rows, labels, positive, float32, weighted, grouped } = descriptionIn(archive.next(MARKER))
  const floats = (name: string, isNarrow: boolean): Floats =>
    isNarrow
      ? new Float32Array(valuesIn(archive.next(name), '<f4', rows, 4))
      : new Float64Array(valuesIn(archive.next(name), '<f8', rows, 8))
  const classes = new Uint8Array(valuesIn(archive.next('label.npy'), '|u1', rows, 1))
  const scores = floats('score.npy', float32)
  const weights = weighted ? floats('weight.npy', false) : undefined
  const groups = grouped ? groupsIn(archive.next('group.npy'), rows) : undefined
  archive.finish()

  const known = new BinaryLabels(positive ?? undefined, POSITIVE_OPTION)
  for (const label of labels) known.see(label, () => 'The saved labels', true)
  const contents = { known, classes, scores, weights, groups, positives: countOnes(classes) }
  checkRows(contents)
  return contents
}
