import { driftWarning } from '../../analyses/drift.js'
import { fitWarning } from '../../analyses/fit-verdict.js'
import { OPTIMISTIC_CHOICE } from '../../analyses/warnings.js'
import { listed, printable } from '../../text.js'
import { PAGE_NAME_WIDTH, shortNames } from '../names.js'
import type { AnyFindings } from '../report.js'
import { isBinary } from '../report.js'
import { featuresOf } from './feature-findings.js'
import { MAX_SIDE_BY_SIDE, present } from './section.js'

type Scored = readonly { score?: string }[]

interface Warned {
  warnings: readonly string[]
  models: Scored
  multiclass?: { perClass: Scored }
  multilabel?: { perLabel: Scored }
}

/** The report's warnings, where one that several models share comes once and names them. */
export function warningsOnce({ warnings, models, multiclass, multilabel }: Warned): string[] {
  const all = multiclass?.perClass ?? multilabel?.perLabel ?? models
  const kind = multiclass ? 'classes' : multilabel ? 'labels' : 'models'
  // Longest first, since one name may start with another and a colon.
  const prefixes = all
    .flatMap(({ score }) => (score ? { score, prefix: `${printable(score)}: ` } : []))
    .sort((left, right) => right.prefix.length - left.prefix.length)
  const found = new Map<string, { warning: string; text: string; names: string[] }>()
  for (const warning of warnings) {
    const model = prefixes.find(({ prefix }) => warning.startsWith(prefix))
    const text = warning.slice(model?.prefix.length)
    const key = `${!model} ${text}`
    const entry = found.get(key) ?? { warning, text, names: [] }
    if (model) entry.names.push(model.score)
    found.set(key, entry)
  }
  return [...found.values()].map(({ warning, text, names }) => {
    if (names.length === all.length && names.length > MAX_SIDE_BY_SIDE)
      return `All ${names.length} ${kind}: ${text}`
    return names.length > 1 ? `${listed(shortNames(names, PAGE_NAME_WIDTH))}: ${text}` : warning
  })
}

/** For a report that people read, whose summary and findings already tell some of them. */
export function untoldWarnings(findings: AnyFindings): string[] {
  const { models, warnings } = findings.report
  const ofFeatures = featuresOf(findings)?.featureFindings ?? []
  const told = new Set([
    ...ofFeatures.map(({ problem, remedy }) => `${problem} ${remedy}`),
    ...models.flatMap(({ score, training, drift }) =>
      present(
        training && fitWarning(training),
        drift && driftWarning(drift),
        isBinary(findings) && OPTIMISTIC_CHOICE,
      ).map((warning) => `${printable(score)}: ${warning}`),
    ),
  ])
  return warningsOnce({
    ...findings.report,
    warnings: warnings.filter((warning) => !told.has(warning)),
  })
}
