// What a page and its worker ask of each other.

import type { OperatingPoint } from '../../metrics/decision.js'
import type { Progress, TableOptions } from '../../options/types.js'
import type { AnyFindings } from '../../report/report.js'
import type { Extras } from '../../table/findings.js'
import type { Reply, Request } from '../channel.js'
import type { Logged } from '../folders.js'
import type { SecondFile } from './options.js'

/** Its name is its path, where it has one. */
export interface Part extends Logged {
  blob: Blob
  /** What the main thread knows the blob by. A blob that is given twice has one id. */
  id: number
}

export interface Order {
  parts: Part[]
  options: TableOptions & Partial<Record<SecondFile, Part[]>>
  /** In bytes. */
  memory: number
  threads: number
  /** The main thread names the spill file, since it must remove it after ending the worker. */
  spillName: string
}

export interface HelperOrder extends Pick<Order, 'spillName'>, Pick<TableOptions, 'backend'> {
  /** The port to the worker that has the table. */
  port: MessagePort
  /** For the stores that a task makes for itself. */
  storeBytes: number
}

export interface TableServices {
  /** Makes this worker a helper of another. */
  help(order: HelperOrder): Promise<void>
  evaluate(order: Order, extras: Extras): Promise<AnyFindings>
  /** The figures at a threshold, for the table that has been evaluated. */
  pointAt(model: number, threshold: number): OperatingPoint
}

export interface MainServices {
  read(id: number, start: number, end: number): Promise<ArrayBuffer>
  /** Only this thread can start a worker from a page on disk. */
  startHelper(order: Omit<HelperOrder, 'spillName'>): Promise<void>
}

/** A port cannot be copied, so it must be handed over. */
export const portsIn = ({ args: [order] }: Request): Transferable[] =>
  order && typeof order === 'object' && 'port' in order ? [order.port as MessagePort] : []

export type ToWorker = { request: Request } | { reply: Reply }
export type FromWorker = ToWorker | { progress: Progress }
