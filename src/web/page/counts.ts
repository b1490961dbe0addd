// What a model's threshold catches and costs: beside its controls, and over a plot that is dragged.

import { costConstantsOf } from '../../estimate/plan.js'
import { operatingPointOf } from '../../metrics/decision.js'
import { FLAG_NOTHING } from '../../metrics/vertex.js'
import { amount, metric } from '../../report/format.js'
import { shortNames } from '../../report/names.js'
import type { Findings } from '../../report/report.js'
import { byId, make, setText } from './dom.js'
import type { Session } from './session.js'

/** The state's costs, unless they are invalid, or are columns whose sums the findings lack. */
function costsOf({ tuning, problems, findings, isBehind }: Session) {
  const { assumptions, plan } = findings as Findings
  if (problems.costFp ?? problems.costFn) return undefined
  if (!isBehind) return plan.costs
  const areKnown = (['costFp', 'costFn'] as const).every(
    (name) => typeof tuning[name] === 'number' || tuning[name] === assumptions[name],
  )
  return areKnown ? costConstantsOf(tuning) : undefined
}

export function showCounts(session: Session, model: number, threshold: string): void {
  const { tuning, models } = session
  const vertex = session.vertices[model]
  const costs = costsOf(session)
  const beta = tuning.beta ?? 1
  const { plan } = session.findings as Findings
  const point = operatingPointOf(vertex ?? FLAG_NOTHING, { ...plan, beta, costs })
  byId('tuner').setAttribute('aria-busy', String(!session.hasPoint(model) && !session.hasProblems))

  const show = (id: string, text: string | undefined) => setText(id, (vertex && text) ?? '–')
  for (const name of ['tp', 'fp', 'tn', 'fn'] as const) show(name, amount(point[name]))
  for (const name of ['precision', 'recall', 'fBeta'] as const)
    show(name, Number.isNaN(point[name]) ? undefined : metric(point[name]))
  setText('fBeta-name', `F${beta}`)
  const alarmsName = point.fp === 1 ? 'false alarm' : 'false alarms'
  setText('fp-name', alarmsName)
  const cost = costs && amount(point.cost ?? NaN)
  show('cost', cost)
  const lack = tuning.costFp === undefined ? 'enter both costs below' : ''
  setText('cost-remark', costs ? `doing nothing: ${amount(point.costOfNothing ?? NaN)}` : lack)
  const [caught, missed, alarms] = [point.tp, point.fn, point.fp].map(amount)
  const place = point.tp + point.fp > 0 ? `at ${threshold}` : 'flags nothing'
  byId('readout').replaceChildren(
    make('span', {}, `${shortNames(models, 24)[model]} ${place}${cost ? `, cost ${cost}` : ''}`),
    make('br'),
    `${caught} caught, ${missed} missed, ${alarms} ${alarmsName}`,
  )
}
