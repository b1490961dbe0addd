// The findings, as the packets from which python/rocsweep/_report.py makes a report.

import { serialize } from 'node:v8'
import type { GroupReport } from '../../analyses/report.js'
import { failureOf } from '../../gates/gate.js'
import { estimatesOf } from '../../report/estimates.js'
import { renderJson, toJson } from '../../report/json.js'
import type { AnyFindings, MultilabelReport, Report } from '../../report/report.js'
import { hasNoScores } from '../../report/report.js'
import { warningsOnce } from '../../report/sections/warnings.js'
import { PLAIN } from '../../report/text/layout.js'
import { renderText } from '../../report/text/render.js'
import { counted } from '../../text.js'
import { send } from './packets.js'

/** Notes the keys that hold infinities. In JSON they look the same as a group called "Infinity". */
function noteInfinities(value: unknown, keys: Set<string>, key = ''): void {
  if (value === Infinity || value === -Infinity) keys.add(key)
  if (typeof value !== 'object' || value === null) return
  if (Symbol.iterator in value)
    for (const each of value as Iterable<unknown>) noteInfinities(each, keys, key)
  else for (const own in value) noteInfinities(value[own as keyof object], keys, own)
}

export function sendFindings(
  findings: AnyFindings,
  allGroups: Iterable<GroupReport> | undefined,
  isBrief: boolean,
): void {
  const { report } = findings
  const infinite = new Set<string>()
  function* noted(groups: Iterable<GroupReport>) {
    for (const group of groups) {
      noteInfinities(group, infinite)
      yield group
    }
  }
  noteInfinities(report, infinite)
  for (const piece of renderJson(report, allGroups && noted(allGroups)))
    send({ answer: 'json' }, Buffer.from(piece))
  if (isBrief) {
    send({ answer: 'report', infinite: [...infinite] })
    return
  }
  const failures = (report.gates ?? []).filter(({ passed }) => !passed).map(failureOf)
  const warnings = [
    ...warningsOnce(report),
    ...failures.map((failure) => `Gate failed: ${failure}`),
  ]
  const text = renderText(findings, PLAIN)
  // Python hands the findings back if it is asked for the page.
  send({ answer: 'report', text, warnings, infinite: [...infinite] }, serialize(findings))
}

const MAX_NAMED = 3

/** A title for a table that Python holds, which has no name: what was evaluated. */
export function subjectOf(findings: AnyFindings): string {
  const { models, label, multilabel } = findings.report as Partial<
    Report & Pick<MultilabelReport, 'multilabel'>
  >
  const scores = models?.map(({ score }) => score) ?? []
  if (scores.length > 0) {
    const subject = scores.length > MAX_NAMED ? counted(scores.length, 'model') : scores.join(', ')
    return label === undefined ? subject : `${subject} against ${label}`
  }
  if (multilabel) return counted(multilabel.perLabel.length, 'label')
  return hasNoScores(findings) ? 'Features' : `Classes of ${label}`
}

/** Under these keys null stays null. Under any other it is an undefined figure, and becomes NaN. */
const NO_FIGURES = new Set(
  'group level operatingPoint calibration recalibration before netBenefit expectedLoss chosenOn'.split(
    ' ',
  ),
)
const ESTIMATES_PER_PACKET = 10_000

export function sendEstimates(json: Uint8Array, infinite: string[]): void {
  const report = JSON.parse(new TextDecoder().decode(json), (key, value) => {
    if (value === null) return NO_FIGURES.has(key) ? null : NaN
    return infinite.includes(key) && /^-?Infinity$/.test(value) ? Number(value) : value
  })
  const all = [...estimatesOf(report)]
  for (let start = 0; start < all.length; start += ESTIMATES_PER_PACKET)
    send(
      { answer: 'estimates' },
      Buffer.from(toJson(all.slice(start, start + ESTIMATES_PER_PACKET))),
    )
}
