// Keeps the findings in step with the state. A point on a model's outline is known at once; the
// worker gives any other point, and then the findings.

import { RocsweepError } from '../../errors.js'
import { choiceIn } from '../../metrics/choice.js'
import type { Vertex } from '../../metrics/vertex.js'
import { valueFor } from '../../options/per-model.js'
import { type AnyFindings, isBinary } from '../../report/report.js'
import type { Engine } from './engine.js'
import { listen } from './state.js'
import { entryAtFault, keyOf, type Problems, readTuning } from './tuning.js'

/** The findings wait until the state has rested this long. */
const REST_MS = 200
/** Errors that no other entry would mend. */
const FAILURES = ['WORKER_FAILED', 'LIMIT_EXCEEDED']

export class Session {
  readonly models: string[]
  /** Each model's latest point, and what it was found for. */
  private points: { vertex?: Vertex; key: string }[] = []
  private state = readTuning()
  private findingsKey = keyOf(this.state.tuning)
  private refusal?: { key: string; error: RocsweepError }
  /** Whether the worker was last asked for other findings, so that it may not hold the rows of these. */
  private hasAskedSince = false
  private waiting: ((findings?: AnyFindings) => void)[] = []
  /** The tuning that is being revised, and whether another revision is to follow. */
  private workingKey?: string
  private isDue = false
  private isCounting = false
  private resting?: number
  private readonly stopListening = listen(() => this.follow())

  constructor(
    public findings: AnyFindings,
    private readonly engine: Engine,
    private readonly events: { changed(): void; failed(error: Error): void },
  ) {
    this.models = isBinary(findings) ? findings.details.map(({ score }) => score) : []
    this.takePoints()
  }

  get tuning() {
    return this.state.tuning
  }

  /** What is invalid in the state, by option, whether the page or the worker has found it. */
  get problems(): Problems {
    if (this.refusal?.key !== this.key || this.isInvalid) return this.state.problems
    const { error } = this.refusal
    return { [entryAtFault(error, this.tuning) ?? 'other']: error.message }
  }

  get hasProblems(): boolean {
    return Object.keys(this.problems).length > 0
  }

  get isBehind(): boolean {
    return this.findingsKey !== this.key
  }

  get vertices(): (Vertex | undefined)[] {
    return this.points.map(({ vertex }) => vertex)
  }

  /** Whether a model's point is that of the state. */
  hasPoint(model: number): boolean {
    return this.points[model].key === this.pointKey(model)
  }

  /** Tells the points of the thresholds that `enter` sets, which the worker then need not count. */
  withPoints(vertices: (Vertex | undefined)[], enter: () => void): void {
    enter()
    this.setPoints(vertices)
    this.events.changed()
  }

  /** The findings of the state, once they are known. Undefined if it is invalid. */
  settled(): Promise<AnyFindings | undefined> {
    return new Promise((resolve) => {
      this.waiting.push(resolve)
      this.work()
    })
  }

  end(): void {
    this.stopListening()
    clearTimeout(this.resting)
    this.events.changed = this.events.failed = () => {}
  }

  private get key(): string {
    return keyOf(this.tuning)
  }

  private get isWorking(): boolean {
    return this.workingKey !== undefined
  }

  private get isInvalid(): boolean {
    return Object.keys(this.state.problems).length > 0
  }

  private pointKey(model: number): string {
    const { threshold, costFp, costFn } = this.tuning
    const columns = [costFp, costFn].map((cost) => typeof cost === 'string' && cost)
    return choiceIn(this.tuning)
      ? this.key
      : keyOf([valueFor(threshold, this.models[model]), columns])
  }

  private setPoints(vertices: (Vertex | undefined)[]): void {
    for (const [model, vertex] of vertices.entries())
      if (vertex) this.points[model] = { vertex, key: this.pointKey(model) }
  }

  private takePoints(): void {
    const details = isBinary(this.findings) ? this.findings.details : []
    this.points = details.map(({ flagged }, model) => ({
      vertex: flagged,
      key: this.pointKey(model),
    }))
  }

  private follow(): void {
    this.state = readTuning()
    if (!this.isBehind && !this.isInvalid) this.takePoints()
    this.events.changed()
    clearTimeout(this.resting)
    // By then, `withPoints` has told what it knows.
    queueMicrotask(() => this.count())
    this.resting = window.setTimeout(() => this.work(), REST_MS)
  }

  /** Asks for the points that are not known. Any request stops the worker's stale work. */
  private async count(): Promise<void> {
    if (this.isCounting || this.hasProblems) return
    const { key, tuning } = this
    if (!this.isWorking && this.models.every((_, model) => this.hasPoint(model))) return
    if (this.workingKey === key) return
    this.isCounting = true
    // `work` meets the same error, and reports it.
    const vertices = await this.engine.ask('verticesFor', tuning).catch(() => undefined)
    this.isCounting = false
    if (key !== this.key) this.count()
    else if (this.isBehind && !this.isInvalid) this.setPoints(vertices ?? [])
    this.events.changed()
    if (this.isDue) this.work()
  }

  /** One revision at a time, each of the latest state. */
  private async work(): Promise<void> {
    this.isDue = true
    if (this.isWorking || this.isCounting) return
    this.isDue = false
    if (this.hasProblems || !(this.isBehind || this.hasAskedSince)) return this.answer()
    const { key, tuning } = this
    this.workingKey = key
    this.hasAskedSince = true
    try {
      const findings = await this.engine.ask('revise', tuning)
      if (findings && key === this.key) {
        Object.assign(this, { findings, findingsKey: key, hasAskedSince: false })
        this.takePoints()
      }
    } catch (cause) {
      const error = cause as RocsweepError
      this.refusal = { key, error }
      if (!(error instanceof RocsweepError) || FAILURES.includes(error.code))
        this.events.failed(error)
    }
    this.workingKey = undefined
    this.events.changed()
    if (key === this.key || this.isDue || this.waiting.length > 0) this.work()
  }

  private answer(): void {
    for (const resolve of this.waiting.splice(0))
      resolve(this.hasProblems ? undefined : this.findings)
  }
}
