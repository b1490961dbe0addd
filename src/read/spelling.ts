// How dates and bytes are written as the names of groups and ids. It is the same in every format,
// so that equal values meet, and different ones never do.

const SECONDS_PER_DAY = 86_400n
const JULIAN_DAY_OF_1970 = 2_440_588n
/** JavaScript's dates end here. */
const MAX_SECONDS = 8_640_000_000_000n

export const TICKS_PER_SECOND = { s: 1n, ms: 1000n, us: 1_000_000n, ns: 1_000_000_000n }
export type TimeUnit = keyof typeof TICKS_PER_SECOND

/**
 * `2024-02-29` at midnight UTC, and otherwise `2024-02-29T08:30:00`, with any fraction of a second.
 */
export function timestampText(ticks: bigint, unit: TimeUnit): string {
  const perSecond = TICKS_PER_SECOND[unit]
  const fraction = ((ticks % perSecond) + perSecond) % perSecond
  const seconds = (ticks - fraction) / perSecond
  if (seconds > MAX_SECONDS || seconds < -MAX_SECONDS) return `${ticks} ${unit}`
  const iso = new Date(Number(seconds) * 1000).toISOString().replace('.000Z', '')
  if (fraction > 0n)
    return `${iso}.${String(perSecond + fraction)
      .slice(1)
      .replace(/0+$/, '')}`
  return iso.replace('T00:00:00', '')
}

/** `days` count from 1970-01-01. */
export function dateText(days: number): string {
  return timestampText(BigInt(days) * SECONDS_PER_DAY, 's')
}

/** `08:30:00`, with any fraction of a second. */
export function timeText(ticks: bigint, unit: TimeUnit): string {
  return timestampText(ticks, unit).split('T')[1] ?? '00:00:00'
}

/**
 * Nanoseconds since 1970, from Parquet's INT96. Its low 64 bits count into the Julian day that the
 * rest give.
 */
export function int96Ticks(bits: bigint): bigint {
  const seconds = ((bits >> 64n) - JULIAN_DAY_OF_1970) * SECONDS_PER_DAY
  return seconds * TICKS_PER_SECOND.ns + BigInt.asIntN(64, bits)
}

export function hexText(bytes: Uint8Array): string {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('')
}

export function uuidText(bytes: Uint8Array): string {
  return hexText(bytes).replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-')
}

/** Dates repeat, and are slow to spell. */
export function speltOnce<Value>(values: ArrayLike<Value>, spell: (value: Value) => string | null) {
  const known = new Map<Value, string | null>()
  return Array.from(values, (value) => {
    if (!known.has(value)) known.set(value, spell(value))
    return known.get(value)
  })
}
