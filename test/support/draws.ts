// The bootstrap's draws, written out afresh. A seed's draws are public, so a change here must be meant.

function mix(value: number): number {
  const first = Math.imul(value ^ (value >>> 16), 0x7feb352d)
  const second = Math.imul(first ^ (first >>> 15), 0x846ca68b)
  return second ^ (second >>> 16)
}

const hash = (whole: number, salt: number) => mix(whole ^ mix(Math.floor(whole / 2 ** 32) ^ salt))

/** Where each count from 1 to 6 starts among 65,536 values. The last makes the mean exactly 1. */
const STARTS = [1, 2, 5 / 2, 8 / 3, 65 / 24].map((terms) => Math.round((65_536 * terms) / Math.E))
STARTS.push(5 * 65_536 - STARTS.reduce((total, start) => total + start))

/** What is drawn for a row, by its number from 0. */
export const unitOfRow = (seed: number, row: number) => hash(row, hash(seed, 1))

/** What is drawn for a cluster, by the key of its name. */
export function unitOfCluster(seed: number, key: number): number {
  const [low, high] = new Int32Array(Float64Array.of(key).buffer)
  return mix(low ^ mix(high ^ hash(seed, 1)))
}

/** How often a replicate counts a unit. Two replicates take half of one hash each. */
export function countOf(seed: number, unit: number, replicate: number): number {
  const first = Math.imul(unit ^ hash(replicate >> 1, ~hash(seed, 1)), 0x7feb352d)
  const second = Math.imul(first ^ (first >>> 15), 0x846ca68b)
  const bits = second ^ (second >>> 16)
  const half = ((replicate % 2 ? bits >>> 16 : bits) & 0xffff) ^ 0x8000
  return STARTS.filter((start) => half >= start).length
}
