// The main thread's side of a worker, which holds one table.

import { RocsweepError } from '../../errors.js'
import { parseSize } from '../../options/declare.js'
import type { Progress } from '../../options/types.js'
import { Channel, serve } from '../channel.js'
import { type Blobs, type BrowserOptions, listOf, SECOND_FILES } from './options.js'
import { pathOf, tableParts } from './parts.js'
import type { FromWorker, MainServices, Order, Part, TableServices, ToWorker } from './protocol.js'
import { portsIn } from './protocol.js'
import { newSpillName, removeSpillFile } from './spill-files.js'

const DEVICE_SHARE = 3 / 8
const DEVICE_GIGABYTES = { assumed: 4, most: 8 }

const scriptUrls = new Map<string, string>()

const stopped = (cause: string) =>
  new RocsweepError('WORKER_FAILED', `The worker stopped: ${cause}.`)

/** Starts from a blob, which needs no help from a bundler, and works for a page on disk. */
function startWorker(script: string): Worker {
  try {
    const url =
      scriptUrls.get(script) ?? URL.createObjectURL(new Blob([script], { type: 'text/javascript' }))
    scriptUrls.set(script, url)
    return new Worker(url)
  } catch (cause) {
    const message = `A Web Worker cannot start here (${cause}). Outside a browser, use rocsweep/node.`
    throw new RocsweepError('WORKER_FAILED', message, { cause })
  }
}

function defaultMemory(): number {
  const { deviceMemory = DEVICE_GIGABYTES.assumed } = navigator as { deviceMemory?: number }
  return Math.min(DEVICE_GIGABYTES.most, deviceMemory) * 2 ** 30 * DEVICE_SHARE
}

/** Frameworks wrap arrays and objects in proxies, which cannot be posted. */
function plain(value: unknown): unknown {
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return value
  if (Array.isArray(value)) return Array.from(value, plain)
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, plain(each)]))
}

export class Client<Services> extends Channel<Services> {
  private readonly worker: Worker
  private readonly helpers: Client<TableServices>[] = []
  private readonly ids = new Map<Blob, number>()
  private readonly spillName = newSpillName()
  private stopping: Promise<void> | undefined

  /** A helper reads the `blobs` of the worker that it helps. */
  constructor(
    script: string,
    onProgress?: (progress: Progress) => void,
    private readonly blobs: Blob[] = [],
  ) {
    const worker = startWorker(script)
    const send = (message: ToWorker, transfer: Transferable[] = []) =>
      worker.postMessage(message, transfer)
    super((request) => send({ request }, portsIn(request)), stopped)
    this.worker = worker

    const services: MainServices = {
      read: (id, start, end) => this.blobs[id].slice(start, end).arrayBuffer(),
      startHelper: (order) => {
        const helper = new Client<TableServices>(script, undefined, this.blobs)
        this.helpers.push(helper)
        helper.fail = (failure) => this.fail(failure)
        return helper.ask('help', { ...order, spillName: helper.spillName })
      },
    }
    const answer = serve(services, (reply) =>
      send({ reply }, reply.result instanceof ArrayBuffer ? [reply.result] : []),
    )
    worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
      try {
        if ('reply' in data) this.receive(data.reply)
        else if ('request' in data) answer(data.request)
        else onProgress?.(data.progress)
      } catch (error) {
        this.fail(error)
      }
    }
    worker.onerror = ({
      message = "this site's Content Security Policy may lack worker-src blob:",
    }) => this.fail(stopped(message))
  }

  /** The files and options in a form that can be posted. */
  async orderOf(
    files: Blobs,
    { onProgress, signal, memory, threads, ...options }: BrowserOptions,
  ): Promise<Order> {
    // All is copied before anything is awaited, since the caller may then clear its file input.
    const posted = Object.entries(options).map(async ([name, value]) => {
      const isFile = value !== undefined && SECOND_FILES.some((each) => each === name)
      return [name, isFile ? await this.partsOf(value as Blobs, `${name} blob`) : plain(value)]
    })
    const [parts, entries] = await Promise.all([this.partsOf(files, 'blob'), Promise.all(posted)])
    return {
      parts,
      options: Object.fromEntries(entries),
      memory: memory === undefined ? defaultMemory() : parseSize(memory),
      threads: threads ?? navigator.hardwareConcurrency,
      spillName: this.spillName,
    }
  }

  /**
   * Ends the workers at once, and resolves when their spill files are gone. Pending requests are
   * never answered.
   */
  stop(): Promise<void> {
    this.worker.terminate()
    this.worker.onmessage = null
    this.stopping ??= Promise.all([
      removeSpillFile(this.spillName),
      ...this.helpers.map((helper) => helper.stop()),
    ]).then(() => {})
    return this.stopping
  }

  /** Other files that the caller holds, against which a table's log can be checked. */
  protected filesBeside(): readonly Blob[] {
    return []
  }

  private partsOf(blobs: Blobs, unnamed: string): Promise<Part[]> {
    const parts = [...new Set(listOf(blobs))].map((blob, index, { length }) => {
      const id = this.ids.get(blob) ?? this.blobs.push(blob) - 1
      this.ids.set(blob, id)
      return { blob, id, name: pathOf(blob) || (length > 1 ? `${unnamed} ${index + 1}` : unnamed) }
    })
    return tableParts(parts, this.filesBeside())
  }
}
