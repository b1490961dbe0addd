// The threshold's controls: a view of the state, to which they write. The slider and the curves stop
// at the points of a model's outline, whose exact counts the page already has.

import { choiceIn } from '../../metrics/choice.js'
import type { Vertex } from '../../metrics/vertex.js'
import { shortestThreshold } from '../../report/format.js'
import { shortNames } from '../../report/names.js'
import type { Findings } from '../../report/report.js'
import { ruleText } from '../../report/sections/wording.js'
import { showCounts } from './counts.js'
import { byId, input, make, select, setOptions, setText } from './dom.js'
import type { Session } from './session.js'
import { enter } from './state.js'
import {
  enterText,
  enterThresholds,
  fAimOf,
  type Tuned,
  thresholdText,
  typedFor,
} from './tuning.js'

/** What fits the list of models when it is closed. */
const MAX_NAME = 30
const PRICING = { beta: 'Beta', costFp: 'Alarm costs', costFn: 'Miss costs' } as const
const PRICING_NAMES = Object.keys(PRICING) as (keyof typeof PRICING)[]

/** Setting a field to the text that it has would move its caret. */
function showField(name: Tuned, text: string, problem?: string): void {
  if (input(name).value !== text) input(name).value = text
  input(name).setAttribute('aria-invalid', String(!!problem))
}

export class Tuner {
  /** The rule that a move by hand has ended, which may have had limits that were typed. */
  private endedRule?: string
  private shownAim?: string

  constructor(private readonly session: Session) {
    setOptions(
      select('model'),
      shortNames(session.models, MAX_NAME).map((score, model) => [String(model), score]),
    )
    byId('model-field').hidden = session.models.length < 2
    byId('tuner').onsubmit = (event) => event.preventDefault()
    select('model').onchange = () => this.render()
    input('slider').oninput = () =>
      this.moveTo(this.model, this.stopsOf(this.model)[input('slider').valueAsNumber])
    input('threshold').oninput = () => this.setByHand(this.model, input('threshold').value)
    for (const name of PRICING_NAMES) input(name).oninput = () => enterText(name, input(name).value)
    byId('best').onclick = () => {
      const { value } = select('aim')
      const best = value === 'f' ? fAimOf(typedFor('beta')) : value
      if (best) enter({ best: [best], threshold: undefined })
    }
  }

  get model(): number {
    return select('model').selectedIndex
  }

  /** The other models keep the points that a rule gives them, so those must be known first. */
  get canMove(): boolean {
    const { session } = this
    const isChoosing = !!choiceIn(session.tuning) && !session.hasProblems && !session.hasPoint(0)
    return (
      !isChoosing &&
      !(
        choiceIn(session.tuning) &&
        this.findings.assumptions.chooseOn &&
        !this.findings.report.models[0].recalibration
      )
    )
  }

  private get findings(): Findings {
    return this.session.findings as Findings
  }

  /** From the most rows flagged to the fewest. */
  stopsOf(model: number): Vertex[] {
    return (this.findings.details[model].outline ?? []).toReversed()
  }

  moveTo(model: number, vertex: Vertex): void {
    select('model').selectedIndex = model
    this.setByHand(model, this.spelling(model, vertex), vertex)
  }

  /** A threshold beyond every score flags nothing. */
  private spelling(model: number, vertex: Vertex): string {
    const { isReversed, floatWidth } = this.findings.details[model]
    if (Number.isNaN(vertex.threshold)) return isReversed ? '-Infinity' : 'Infinity'
    return String(shortestThreshold(vertex, floatWidth))
  }

  private setByHand(moved: number, text: string, point?: Vertex): void {
    const { session } = this
    const rule = choiceIn(session.tuning)
    if (rule) this.endedRule = ruleText(rule)
    const vertices = session.vertices.map((vertex, model) =>
      model === moved ? point : rule && vertex,
    )
    const texts = vertices.map((vertex, model) =>
      model === moved ? text : vertex && this.spelling(model, vertex),
    )
    session.withPoints(vertices, () => enterThresholds(session.models, texts))
  }

  private howSet(typed?: string): string {
    const { tuning, models, vertices } = this.session
    const { chooseOn } = this.findings.assumptions
    const rule = choiceIn(tuning)
    if (rule) {
      const place = chooseOn ? ` on ${chooseOn}. To set it by hand, remove that file` : ''
      return `${models.length > 1 ? 'Each model’s is chosen' : 'Chosen'} for ${ruleText(rule)}${place}.`
    }
    if (typed === undefined) return vertices[this.model] ? 'The default threshold.' : ''
    return this.endedRule ? `Now set by hand, and no longer for ${this.endedRule}.` : 'Set by hand.'
  }

  /** The list follows the state's aim, and gains one that was set in the form. */
  private showAim(): void {
    const { best } = this.session.tuning
    if (best === this.shownAim) return
    this.shownAim = best
    if (!best) return
    const value = best === fAimOf(typedFor('beta')) ? 'f' : best
    if (![...select('aim').options].some((option) => option.value === value))
      select('aim').append(make('option', { value }, best))
    select('aim').value = value
  }

  render(): void {
    const { model, session } = this
    const { problems, models } = session
    const vertex = session.vertices[model]
    const typed = thresholdText(models[model], models)
    const found =
      vertex && (Number.isNaN(vertex.threshold) ? 'flag nothing' : this.spelling(model, vertex))
    const text = typed ?? found ?? ''
    setText(
      'direction',
      this.findings.details[model].isReversed ? 'Flag scores up to' : 'Flag scores from',
    )
    showField('threshold', text, problems.threshold)
    const whose = models.length > 1 ? 'A model’s threshold is not valid. ' : ''
    setText('threshold-problem', problems.threshold ? whose + problems.threshold : '')
    setText('how-set', this.howSet(typed))

    const stops = this.stopsOf(model)
    const place = stops.findIndex(({ tp, fp }) => !!vertex && tp <= vertex.tp && fp <= vertex.fp)
    Object.assign(input('slider'), {
      max: stops.length - 1,
      value: place < 0 ? stops.length - 1 : place,
    })
    input('slider').setAttribute('aria-valuetext', text || 'none yet')
    input('slider').disabled = input('threshold').disabled = !this.canMove

    for (const name of PRICING_NAMES) showField(name, typedFor(name).at(-1) ?? '', problems[name])
    const wrong = PRICING_NAMES.find((name) => problems[name])
    setText('pricing-problem', wrong ? `${PRICING[wrong]}: ${problems[wrong]}` : '')
    this.showAim()
    showCounts(session, model, text)
  }
}
