// The threshold's controls: a view of the state, to which they write. The slider and the curves stop
// at the points of a model's outline, whose exact counts the page already has.

import { type ChoiceOptions, choiceIn } from '../../metrics/choice.js'
import type { Vertex } from '../../metrics/vertex.js'
import { shortestThreshold } from '../../report/format.js'
import { shortNames } from '../../report/names.js'
import type { Findings } from '../../report/report.js'
import { ruleText } from '../../report/sections/wording.js'
import { quoted } from '../../text.js'
import { showCounts } from './counts.js'
import { byId, input, make, select, setOptions, setText } from './dom.js'
import type { Session } from './session.js'
import { onSlide } from './slider.js'
import { currentState, type EndedRule, enter } from './state.js'
import {
  COSTS,
  enterText,
  enterThresholds,
  fAimOf,
  keptChoice,
  LACKS_COST,
  readTyped,
  type Tuned,
  thresholdText,
  typedFor,
} from './tuning.js'

/** What fits the list of models when it is closed. */
const MAX_NAME = 30
const PRICING = { beta: 'Beta', costFp: 'Alarm costs', costFn: 'Miss costs' } as const
const PRICING_NAMES = Object.keys(PRICING) as (keyof typeof PRICING)[]

interface Move {
  model: number
  text: string
  point?: Vertex
}

function showField(name: Tuned, text: string, isInvalid: boolean): void {
  const field = input(name)
  field.setAttribute('aria-invalid', String(isInvalid))
  // Setting a field's text moves its caret, and what was selected to be typed over would be typed after.
  if (field.value === text) return
  const wasSelected = field.selectionStart === 0 && field.selectionEnd === field.value.length
  field.value = text
  if (wasSelected && field === document.activeElement) field.select()
}

export class Tuner {
  /** A move that waits until the rule has given the other models the points that they will keep. */
  private waiting?: Move
  /** Set by a jump to the lowest cost that lacked the costs. */
  private asksForCosts = false
  private shownAim?: string

  constructor(private readonly session: Session) {
    setOptions(
      select('model'),
      shortNames(session.models, MAX_NAME).map((score, model) => [String(model), score]),
    )
    byId('model-field').hidden = session.models.length < 2
    byId('tuner').onsubmit = (event) => event.preventDefault()
    select('model').onchange = () => this.render()
    onSlide(
      input('slider'),
      (stop) => this.moveTo(this.model, this.stopsOf(this.model)[stop]),
      () => this.render(),
    )
    input('threshold').oninput = () =>
      this.setByHand({ model: this.model, text: input('threshold').value })
    for (const name of PRICING_NAMES) input(name).oninput = () => enterText(name, input(name).value)
    select('aim').onchange = () => {
      this.asksForCosts = false
      this.render()
    }
    byId('best').onclick = () => this.jump()
  }

  get model(): number {
    return select('model').selectedIndex
  }

  /** A file to choose on needs a rule, unless it also serves to recalibrate. */
  get canMove(): boolean {
    const { files, entries } = currentState()
    return !files.chooseOn || !!entries.recalibrate
  }

  private get isChoosing(): boolean {
    const { session } = this
    return !!choiceIn(session.tuning) && !session.hasProblems && !session.hasPoint(0)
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
    this.setByHand({ model, text: this.spelling(model, vertex), point: vertex })
  }

  /** A threshold beyond every score flags nothing. */
  private spelling(model: number, vertex: Vertex): string {
    const { isReversed, floatWidth } = this.findings.details[model]
    if (Number.isNaN(vertex.threshold)) return isReversed ? '-Infinity' : 'Infinity'
    return String(shortestThreshold(vertex, floatWidth))
  }

  private jump(): void {
    const { value } = select('aim')
    const best = value === 'f' ? fAimOf(typedFor('beta')) : value
    const lacking = best === 'cost' && COSTS.find((name) => typedFor(name).length === 0)
    this.asksForCosts = !!lacking
    if (lacking) {
      this.render()
      input(lacking).focus()
    } else if (best) {
      this.waiting = undefined
      enter({ best: [best], threshold: undefined }, { endedRule: undefined })
    }
  }

  private setByHand(move: Move): void {
    const { session } = this
    const { models } = session
    this.waiting = this.isChoosing && models.length > 1 ? move : undefined
    if (this.waiting) {
      this.render()
      return
    }
    const rule = choiceIn(session.tuning)
    const vertices = session.vertices.map((vertex, model) =>
      model === move.model ? move.point : rule && vertex,
    )
    const texts = vertices.map((vertex, model) =>
      model === move.model ? move.text : vertex && this.spelling(model, vertex),
    )
    // A rule that is not valid has chosen nothing.
    const ended =
      rule && !session.hasProblems ? { rule, kept: this.keptFrom(rule, move) } : undefined
    session.withPoints(vertices, () => enterThresholds(models, texts, ended))
  }

  private keptFrom(rule: ChoiceOptions, move: Move): EndedRule['kept'] {
    return this.session.vertices.flatMap((vertex, model) => {
      if (!vertex || model === move.model) return []
      const { score, choice: { chosenOn = null } = {} } = this.findings.report.models[model]
      const choice = { ...rule, flagsNothing: Number.isNaN(vertex.threshold), chosenOn }
      return { model: score, text: this.spelling(model, vertex), choice }
    })
  }

  private howSet(typed?: string): string {
    const { tuning, models, vertices, hasProblems } = this.session
    const rule = choiceIn(tuning)
    if (rule && typed === undefined) {
      if (hasProblems) return ''
      if (this.isChoosing) return `Choosing for ${ruleText(rule)}…`
      const { chooseOn } = this.findings.assumptions
      const place = chooseOn ? ` on ${chooseOn}` : ''
      const remedy = this.canMove ? '' : ' To set it by hand, remove that file.'
      return `${models.length > 1 ? 'Each model’s is chosen' : 'Chosen'} for ${ruleText(rule)}${place}.${remedy}`
    }
    if (typed === undefined) return vertices[this.model] ? 'The default threshold.' : ''
    const ended = currentState().endedRule?.rule
    if (!ended) return 'Set by hand.'
    return keptChoice(models[this.model], models)
      ? `Was chosen for ${ruleText(ended)}, and stays fixed since another model was moved.`
      : `Now set by hand, and no longer for ${ruleText(ended)}.`
  }

  /** The field is marked only for the model that it shows. */
  private showThreshold(text: string): void {
    const { models, problems } = this.session
    const wrong = models.flatMap((model) => {
      const typed = thresholdText(model, models)
      const problem = typed !== undefined && readTyped({ threshold: [typed] }).problems.threshold
      return problem ? { model, problem } : []
    })
    const own =
      wrong.length > 0
        ? wrong.find(({ model }) => model === models[this.model])?.problem
        : problems.threshold
    const others =
      wrong[0] &&
      `The threshold of ${quoted(wrong[0].model)} is not valid. Choose that model to mend it.`
    showField('threshold', text, !!own)
    setText('threshold-problem', own ?? others ?? '')
  }

  private showPricing(): void {
    const problems = { ...this.session.problems }
    const lacking = COSTS.filter((name) => typedFor(name).length === 0)
    this.asksForCosts &&= lacking.length > 0
    if (this.asksForCosts) for (const name of lacking) problems[name] = LACKS_COST
    for (const name of PRICING_NAMES) showField(name, typedFor(name).at(-1) ?? '', !!problems[name])
    const wrong = PRICING_NAMES.find((name) => problems[name])
    setText('pricing-problem', wrong ? `${PRICING[wrong]}: ${problems[wrong]}` : '')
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
    const { models } = session
    // A move is void once its rule is gone, as after a step back.
    if (!choiceIn(session.tuning)) this.waiting = undefined
    if (this.waiting && !this.isChoosing) this.setByHand(this.waiting)
    const move = this.waiting?.model === model ? this.waiting : undefined
    const vertex = move?.point ?? session.vertices[model]
    const typed = move?.text ?? thresholdText(models[model], models)
    const found =
      vertex && (Number.isNaN(vertex.threshold) ? 'flag nothing' : this.spelling(model, vertex))
    const text = typed ?? found ?? ''
    setText(
      'direction',
      this.findings.details[model].isReversed ? 'Flag scores up to' : 'Flag scores from',
    )
    this.showThreshold(text)
    setText('how-set', this.howSet(typed))

    const stops = this.stopsOf(model)
    const place = stops.findIndex(({ tp, fp }) => !!vertex && tp <= vertex.tp && fp <= vertex.fp)
    Object.assign(input('slider'), {
      max: stops.length - 1,
      value: place < 0 ? stops.length - 1 : place,
    })
    input('slider').setAttribute('aria-valuetext', text || 'none yet')
    input('slider').disabled = input('threshold').disabled = !this.canMove

    this.showPricing()
    this.showAim()
    showCounts(session, model, text)
  }
}
