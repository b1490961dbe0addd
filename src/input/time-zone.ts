// Converts between instants and a zone's local time. Without a zone, that is UTC.
import { Info, type Zone } from 'luxon'
import { MS_PER_DAY } from './periods.js'

const MAX_KNOWN_DAYS = 100_000

/** Caches each day's offset, since Luxon is slow. It is NaN on a day when the clocks change. */
const zones = new Map<string, { zone: Zone; days: Map<number, number> }>()

function zoneNamed(name: string) {
  let known = zones.get(name)
  if (!known) {
    const spelt = name.replace(/^(?:GMT)?(?=[+-]\d)|^Z$/i, 'UTC').replace(/(?<=\d\d)(?=\d\d$)/, ':')
    known = { zone: Info.normalizeZone(spelt), days: new Map() }
    zones.set(name, known)
  }
  return known
}

/** Abbreviations are refused as ambiguous: IST is used in India, Ireland and Israel. */
export function isTimeZone(name: string): boolean {
  if (/^(?!UTC|GMT)[a-z]{3}$/i.test(name)) return false
  const { zone } = zoneNamed(name)
  return zone.isValid && zone.type !== 'system'
}

/** In milliseconds ahead of UTC. */
export function offsetAt(instant: number, name?: string): number {
  if (name === undefined || Number.isNaN(instant)) return 0
  const { zone, days } = zoneNamed(name)
  const day = Math.floor(instant / MS_PER_DAY)
  let minutes = days.get(day)
  if (minutes === undefined) {
    minutes = zone.offset(day * MS_PER_DAY)
    if (minutes !== zone.offset((day + 1) * MS_PER_DAY)) minutes = NaN
    if (days.size < MAX_KNOWN_DAYS) days.set(day, minutes)
  }
  return Math.round(60_000 * (Number.isNaN(minutes) ? zone.offset(instant) : minutes))
}

/**
 * The instant of a local time. A repeated time gives the first, and a skipped one moves forward.
 */
export function instantOf(wall: number, name?: string): number {
  const before = offsetAt(wall - MS_PER_DAY, name)
  if (offsetAt(wall - before, name) === before) return wall - before
  const after = offsetAt(wall + MS_PER_DAY, name)
  return wall - (offsetAt(wall - after, name) === after ? after : before)
}
