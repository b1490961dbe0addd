// How figures are shown to people, in the terminal and on pages alike.

import type { FloatWidth } from '../metrics/float-width.js'
import { narrowed } from '../metrics/float-width.js'
import { cutoffOf, type Vertex } from '../metrics/vertex.js'
import { grouped, percent } from '../text.js'

const FLOAT64_DIGITS = 17

export const BACKEND_NAMES = { wasm: 'WebAssembly', js: 'JavaScript' }

export function metric(value: number | undefined): string {
  if (value === undefined || Number.isNaN(value)) return 'undefined'
  return value.toFixed(4).replace(/^-(?=0\.0000$)/, '')
}

/** A count, a sum of weights or a cost. */
export function amount(value: number): string {
  if (Number.isInteger(value) || !Number.isFinite(value)) return grouped(value)
  if (Math.abs(value) >= 1000) return grouped(Math.round(value))
  return Math.abs(value) >= 1 ? value.toFixed(2) : value.toPrecision(3)
}

/** Such as "0.49%, 1 in 205". */
export function rarity(share: number): string {
  const isRare = share > 0 && share <= 0.1
  return isRare ? `${percent(share)}, 1 in ${grouped(Math.round(1 / share))}` : percent(share)
}

/** A score where it describes the data, and is no threshold to paste. */
export function score(value: number): string {
  return Number.isNaN(value) ? 'undefined' : String(Number(value.toPrecision(4)))
}

/**
 * The shortest decimal that flags the same rows as the vertex's threshold, which is left as it is
 * where `below` is not known. It also serves a model whose lower scores are positive.
 */
export function shortestThreshold(
  { threshold, below }: Pick<Vertex, 'threshold' | 'below'>,
  floatWidth: FloatWidth = 64,
): number {
  if (below === undefined || !Number.isFinite(threshold)) return threshold
  if (below > threshold)
    return 0 - shortestThreshold({ threshold: 0 - threshold, below: 0 - below }, floatWidth)
  // Other programs round a threshold to the scores' width before they compare, so that must be safe too.
  const flagsSame = (decimal: number) =>
    Number.isFinite(decimal) &&
    cutoffOf(decimal, floatWidth) <= threshold &&
    Math.min(decimal, narrowed(decimal, floatWidth)) > below
  for (let places = 0; places < FLOAT64_DIGITS - 2; places++) {
    const [mantissa, exponent] = threshold.toExponential(places).split('e')
    const nearest = Number(mantissa.replace('.', ''))
    const found = [nearest, nearest - 1]
      .map((digits) => Number(`${digits}e${Number(exponent) - places}`))
      .find(flagsSame)
    if (found !== undefined) return found
  }
  return threshold
}

/** A feature's value, of any magnitude, in at most 10 characters. */
export function quantity(value: number): string {
  if (!Number.isFinite(value))
    return value === Infinity || value === -Infinity ? String(value) : 'undefined'
  const size = Math.abs(value)
  if (size >= 1e7 || (size > 0 && size < 1e-3))
    return value.toExponential(2).replace(/\.?0*e\+?/, 'e')
  return size >= 1000 ? grouped(Math.round(value)) : score(value)
}

/** An interval's level, such as "95%" or "99.9%". */
export function confidence(level: number): string {
  return `${Number((100 * level).toPrecision(12))}%`
}

export function pValue(p: number): string {
  return p < 0.0001 ? '< 0.0001' : metric(p)
}

/** A path's last part, which is all that means anything to someone who is sent the report. */
export function fileName(path: string): string {
  return path.split(/[/\\]/).findLast(Boolean) ?? path
}
