// A helper worker. Without special headers workers share no memory, so the first one holds every
// row. A helper sends it the rows that it has stored, and is sent each span that it is to sweep.

import { lazyScanner } from '../../backend/choose-scanner.js'
import { startStudyBackend } from '../../backend/choose-study.js'
import type { Disk } from '../../engine/arena.js'
import type { Parcel } from '../../engine/parcels.js'
import { copyOf, parcelOfSpan } from '../../engine/parcels.js'
import type { Job } from '../../engine/pass.js'
import type { Span } from '../../engine/ranges.js'
import { boundedSpace } from '../../engine/space.js'
import type { Stored } from '../../engine/store.js'
import type { Workspace } from '../../engine/workspace.js'
import { RocsweepError } from '../../errors.js'
import type { TextJob } from '../../read/jobs.js'
import { loadTextJob } from '../../read/jobs.js'
import type { ParquetJob } from '../../read/parquet/job.js'
import { loadParquetJob } from '../../read/parquet/job.js'
import type { Helper, JobServices } from '../../study/host.js'
import { jobServices } from '../../study/services.js'
import type { ScanServices } from '../../table/host.js'
import { scanServices } from '../../table/scan-services.js'
import type { Reply } from '../channel.js'
import { Channel, type Request, serve } from '../channel.js'
import { Courier } from './courier.js'
import { diskIn } from './disk.js'
import { openPart } from './files.js'
import { mainThread } from './main-thread.js'
import type { HelperOrder, Part } from './protocol.js'
import { openSpillFile } from './spill-files.js'

type Services = ScanServices & JobServices

/** A result, with the runs that the helper's stores have gained since the last. */
interface Delivery {
  result: unknown
  parcels: Record<string, Parcel>
}

/** The helper's side. */
export async function help({ port, backend, spillName, storeBytes }: HelperOrder): Promise<void> {
  const space = boundedSpace(
    storeBytes,
    diskIn(await openSpillFile(spillName)),
    (bytes) => new ArrayBuffer(bytes),
  )
  const engine = { backend: startStudyBackend(backend), space }
  const scanner = lazyScanner(backend)
  const workspaces = new Map<number, Workspace>()
  const load = (job: { format: string }) =>
    job.format === 'parquet'
      ? loadParquetJob(job as ParquetJob, openPart((job as ParquetJob).file as Part))
      : loadTextJob(job, scanner)
  const own = { ...scanServices(engine, workspaces, load), ...jobServices(engine, workspaces) }
  let inputs: Job<unknown, unknown>['inputs'] = []
  const services = {
    ...own,
    beginJob(id: number, pass: string, job: Job<unknown, unknown>) {
      inputs = job.inputs
      own.beginJob(id, pass, job)
    },
    runTask(input: number, span: Span, given: unknown, parcel: Parcel) {
      inputs[input].stored = { ...inputs[input].stored, ...parcel }
      return own.runTask(input, span, given)
    },
  }
  const waiting: (() => void)[] = []
  const answer = serve(services, (reply) => {
    const parcels = [...workspaces.values()].at(-1)?.takeParcels(courier.lend) ?? {}
    waiting.shift()?.()
    courier.post({ ...reply, result: { result: reply.result, parcels } satisfies Delivery })
  })
  const courier = new Courier<Reply, Request>(port, (request, giveBack) => {
    waiting.push(giveBack)
    answer(request)
  })
}

/** The first worker's side. */
export class PortHelper implements Helper<Services> {
  hasStarted = false
  private readonly channel: Channel<Record<string, (...args: unknown[]) => Delivery>>
  /** Requests wait in the port until the helper has started. */
  private readonly courier: Courier<Request, Reply>
  private workspace: Workspace | undefined
  private stores: Stored[] = []

  constructor(
    private readonly disk: Disk,
    order: Omit<HelperOrder, 'port' | 'spillName'>,
    readonly skipsScans: boolean,
  ) {
    const { port1, port2 } = new MessageChannel()
    this.courier = new Courier(port1, (reply, giveBack) => {
      this.channel.receive(reply)
      // Queued, so that the answer's handler has copied its parcels first.
      queueMicrotask(giveBack)
    })
    this.channel = new Channel(
      (request) => this.courier.post(request),
      (message) => new RocsweepError('WORKER_FAILED', `A worker stopped: ${message}.`),
    )
    mainThread.ask('startHelper', { ...order, port: port2 }).then(
      () => {
        this.hasStarted = true
      },
      (error) => this.channel.fail(error),
    )
  }

  storeIn(workspace: Workspace): void {
    this.workspace = workspace
  }

  readonly ask = ((name: keyof Services, ...args: unknown[]) => {
    if (name === 'beginJob') {
      const job = args[2] as Job<unknown, unknown>
      this.stores = job.inputs.map(({ stored }) => stored)
      args[2] = {
        ...job,
        inputs: job.inputs.map((input) => ({
          ...input,
          stored: { ...input.stored, runs: [], textRuns: [] },
        })),
      }
    }
    if (name === 'scanPieces')
      args[0] = (args[0] as Partial<TextJob>[]).map((job) =>
        job.text ? { ...job, text: copyOf(job.text, this.courier.lend) } : job,
      )
    if (name === 'runTask')
      args[3] = parcelOfSpan(
        this.disk,
        this.stores[args[0] as number],
        args[1] as Span,
        this.courier.lend,
      )
    const { workspace } = this
    const answer = this.channel.ask(name, ...args).then(({ result, parcels }) => {
      workspace?.keepParcels(parcels)
      return result
    })
    answer.catch(() => {})
    return answer
  }) as Helper<Services>['ask']
}
