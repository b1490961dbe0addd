// How figures are shown to people, in the terminal and on pages alike.

import { grouped } from '../text.js'

export function metric(value: number | undefined): string {
  if (value === undefined || Number.isNaN(value)) return 'undefined'
  return value.toFixed(4).replace(/^-(?=0\.0000$)/, '')
}

/** A count, a sum of weights or a cost. */
export function amount(value: number): string {
  if (Number.isInteger(value) || !Number.isFinite(value)) return grouped(value)
  return Math.abs(value) >= 1 ? grouped(value.toFixed(2)) : value.toPrecision(3)
}

export function percent(share: number): string {
  const value = 100 * share
  if (Number.isNaN(value)) return 'undefined'
  const isTiny = value !== 0 && Math.abs(value) < 0.1
  return `${isTiny ? Number(value.toPrecision(2)) : value.toFixed(value < 10 || (value > 99 && value < 100) ? 2 : 1)}%`
}

/** Such as "0.49%, 1 in 205". */
export function rarity(share: number): string {
  const isRare = share > 0 && share <= 0.1
  return isRare ? `${percent(share)}, 1 in ${grouped(Math.round(1 / share))}` : percent(share)
}
