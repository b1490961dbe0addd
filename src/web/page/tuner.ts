// The threshold's controls and what they show. The slider and the curves stop at the points of the
// model's outline, whose exact counts the page already has, so they answer at once. Any other
// threshold is counted by the worker.

import { costConstantsOf } from '../../analyses/plan.js'
import { parseDecimal } from '../../input/decimal.js'
import type { Best } from '../../metrics/choice.js'
import { operatingPointOf } from '../../metrics/decision.js'
import type { ModelPlan } from '../../metrics/model.js'
import { FLAG_NOTHING, type Vertex } from '../../metrics/vertex.js'
import { amount, metric } from '../../report/format.js'
import type { Findings } from '../../report/report.js'
import { shortened } from '../../text.js'
import type { Tuning } from '../protocol.js'
import { byId, input, select, setOptions, setText } from './dom.js'
import type { Engine } from './engine.js'

const COST_FIELDS = ['costFp', 'costFn'] as const

export interface TunerEvents {
  /** `repriced` is true when the costs have changed, and not only a threshold. */
  changed(repriced: boolean): void
  failed(error: Error): void
}

export class Tuner {
  private readonly points: Tuning['points']
  /** Until then, costs are only the form's starting values, and stay out of downloads. */
  private hasOwnCosts: boolean
  private latestRequest = 0

  constructor(
    private readonly findings: Findings,
    private readonly engine: Engine,
    private readonly events: TunerEvents,
  ) {
    const { details, assumptions } = findings
    this.points = details.map(({ flagged }) => ({ vertex: flagged }))
    this.hasOwnCosts = assumptions.costFp !== undefined
    byId<HTMLFormElement>('tuner').reset()
    setOptions(
      select('model'),
      details.map(({ score }, model) => [String(model), shortened(score, 40)]),
    )
    byId('model-field').hidden = details.length < 2
    for (const name of COST_FIELDS) {
      const isColumn = typeof assumptions[name] === 'string'
      Object.assign(input(name), {
        disabled: isColumn,
        type: isColumn ? 'text' : 'number',
        value: assumptions[name] ?? 1,
      })
    }
    this.listen()
    this.render()
  }

  get model(): number {
    return select('model').selectedIndex
  }

  /** With the costs in the form, whether or not the visitor has set them. */
  get plan(): ModelPlan {
    const priced = this.priced()
    return { ...this.findings.plan, beta: priced.beta, costs: costConstantsOf(priced) }
  }

  get tuning(): Tuning {
    const { beta, ...costs } = this.priced()
    return {
      points: this.points,
      beta: beta === 1 ? undefined : beta,
      ...(this.hasOwnCosts && costs),
    }
  }

  /** From the lowest threshold up. */
  stopsOf(model: number): Vertex[] {
    return (this.findings.details[model].outline ?? []).toReversed()
  }

  moveTo(model: number, vertex: Vertex, best?: Best): void {
    this.latestRequest++
    this.points[model] = { vertex, best }
    select('model').selectedIndex = model
    this.render()
    this.events.changed(false)
  }

  private priced() {
    const valid = (id: string) => (input(id).validity.valid ? input(id).valueAsNumber : 1)
    const cost = (name: 'costFp' | 'costFn') =>
      input(name).disabled ? this.findings.assumptions[name] : valid(name)
    return { beta: valid('beta'), costFp: cost('costFp'), costFn: cost('costFn') }
  }

  /** Only the answer to the latest request counts. */
  private async moveToAnswer(ask: (model: number) => Promise<Vertex>, best?: Best): Promise<void> {
    const { model } = this
    const request = ++this.latestRequest
    const vertex = await ask(model).catch(this.events.failed)
    if (vertex && request === this.latestRequest) this.moveTo(model, vertex, best)
  }

  private listen(): void {
    byId('tuner').onsubmit = (event) => event.preventDefault()
    select('model').onchange = () => this.render()
    input('slider').oninput = () =>
      this.moveTo(this.model, this.stopsOf(this.model)[input('slider').valueAsNumber])
    input('threshold').oninput = () => {
      const threshold = parseDecimal(input('threshold').value) ?? NaN
      input('threshold').setCustomValidity(Number.isNaN(threshold) ? 'Type a number.' : '')
      if (!Number.isNaN(threshold))
        this.moveToAnswer((model) => this.engine.ask('vertexAt', model, threshold))
    }
    input('threshold').onblur = () => this.render()
    for (const id of ['beta', ...COST_FIELDS]) {
      input(id).oninput = () => {
        this.hasOwnCosts ||= id !== 'beta'
        // A threshold that was best for the old figures may no longer be.
        for (const point of this.points) point.best = undefined
        this.render()
        this.events.changed(id !== 'beta')
      }
    }
    byId('best').onclick = () => {
      const aim = select('aim').value
      const best = (aim === 'f' ? `f${this.priced().beta}` : aim) as Best
      this.hasOwnCosts ||= best === 'cost'
      this.moveToAnswer((model) => this.engine.ask('bestVertex', model, best, this.tuning), best)
    }
  }

  private render(): void {
    const { vertex } = this.points[this.model]
    const point = operatingPointOf(vertex ?? FLAG_NOTHING, this.plan)
    const stops = this.stopsOf(this.model)
    const spelling = vertex
      ? Number.isNaN(vertex.threshold)
        ? 'flag nothing'
        : String(point.threshold)
      : ''
    const place = stops.findIndex(({ threshold }) => threshold >= point.threshold)
    Object.assign(input('slider'), {
      max: stops.length - 1,
      value: place < 0 ? stops.length - 1 : place,
    })
    input('slider').setAttribute('aria-valuetext', spelling || 'none yet')
    // What is being typed stays as it is, if it means this threshold.
    if (parseDecimal(input('threshold').value) !== point.threshold || !vertex)
      input('threshold').value = spelling
    input('threshold').setCustomValidity('')

    const show = (id: string, text: string) => setText(id, vertex ? text : '–')
    for (const name of ['tp', 'fp', 'tn', 'fn', 'cost'] as const)
      show(name, amount(point[name] ?? NaN))
    for (const name of ['precision', 'recall', 'fBeta'] as const) show(name, metric(point[name]))
    setText('fBeta-name', `F${this.plan.beta}`)
    setText('cost-remark', `doing nothing: ${amount(point.costOfNothing ?? NaN)}`)
  }
}
