// Findings about how values are written: words among numbers, units, and one level spelt two ways.

import { spell } from '../../option-names.js'
import { counted, grouped, quoted } from '../../text.js'
import { sizeOf } from './collect.js'
import type { Profile } from './profile.js'
import type { FeatureFinding } from './report.js'

const MAX_SHOWN = 5
/** An amount of money, or a number and then a unit. A code such as `U123` is neither. */
const WITH_UNIT = /^(?:-?\p{Sc} ?-?\d[\d.,]*|-?\d[\d.,]*(?: ?\p{Sc}| [\p{L}°/]{1,5}))$/u
const MIN_LEVELS_WITH_UNITS = 20

export function some(texts: string[], total: number): string {
  const more = total > MAX_SHOWN ? ` and ${grouped(total - MAX_SHOWN)} more` : ''
  return texts.slice(0, MAX_SHOWN).join(', ') + more
}

export function hasUnits({ feature }: Profile): boolean {
  return (
    feature.kind === 'categorical' &&
    feature.levels >= MIN_LEVELS_WITH_UNITS &&
    feature.commonest.every(({ level }) => WITH_UNIT.test(level.trim()))
  )
}

/** The listed levels that are the same but for case, spaces, Unicode form or a last full stop. */
function lookalikesIn({ levels }: Profile): string[][] {
  const spellings = new Map<string, string[]>()
  for (const { level } of levels.commonest) {
    const plain = level.normalize('NFKC').toLowerCase().replace(/\s+/g, '').replace(/\.$/, '')
    spellings.set(plain, [...(spellings.get(plain) ?? []), level])
  }
  return [...spellings.values()].filter(({ length }) => length > 1)
}

export function spellingFindings(profile: Profile): FeatureFinding[] {
  const { feature, levels, census } = profile
  const name = quoted(feature.column)
  const found = (problem: string, remedy: string): FeatureFinding[] => [
    { kind: 'words', serious: false, columns: [feature.column], problem, remedy },
  ]
  if (feature.kind === 'numeric') {
    if (!feature.words) return []
    const words = feature.words.commonest.map(
      ({ level, rows }) => `${quoted(level)} (${grouped(rows)})`,
    )
    return found(
      `${name} is mostly numbers, but has words in ${counted(sizeOf(census.words), 'row')}: ${some(words, levels.levels)}. Its figures leave those rows out.`,
      `Correct them or, if they mean missing, list them with ${spell('missing')}.`,
    )
  }
  if (hasUnits(profile))
    return found(
      `${name} holds numbers with units, such as ${quoted(feature.commonest[0].level)}, so it is read as levels.`,
      'Remove the units to check it as a number.',
    )
  const alike = lookalikesIn(profile).map((spellings) =>
    spellings.slice(0, 2).map(quoted).join(' and '),
  )
  if (alike.length === 0) return []
  return found(
    `${name} has levels that differ only in case, spaces or the form of a letter: ${some(alike, alike.length)}.`,
    'If they mean the same, spell them one way.',
  )
}
