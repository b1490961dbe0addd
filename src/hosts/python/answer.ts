// The findings, as the packets from which python/rocsweep/_report.py makes a report.

import { serialize } from 'node:v8'
import type { GroupReport } from '../../analyses/report.js'
import { failureOf } from '../../gates/gate.js'
import { renderJson } from '../../report/json.js'
import type { AnyFindings } from '../../report/report.js'
import { warningsOnce } from '../../report/sections/warnings.js'
import { PLAIN } from '../../report/text/layout.js'
import { renderText } from '../../report/text/render.js'
import { send } from './packets.js'

/** JSON spells an infinity as a group called Infinity is spelt. Its key tells them apart. */
function noteInfinities(value: unknown, keys: Set<string>, key = ''): void {
  if (value === Infinity || value === -Infinity) keys.add(key)
  if (typeof value !== 'object' || value === null) return
  if (Symbol.iterator in value)
    for (const each of value as Iterable<unknown>) noteInfinities(each, keys, key)
  else for (const own in value) noteInfinities(value[own as keyof object], keys, own)
}

export function sendFindings(findings: AnyFindings, allGroups?: Iterable<GroupReport>): void {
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
  const failures = (report.gates ?? []).filter(({ passed }) => !passed).map(failureOf)
  const warnings = [
    ...warningsOnce(report),
    ...failures.map((failure) => `Gate failed: ${failure}`),
  ]
  const text = renderText(findings, PLAIN)
  // Python hands the findings back if it is asked for the page.
  send({ answer: 'report', text, warnings, infinite: [...infinite] }, serialize(findings))
}
