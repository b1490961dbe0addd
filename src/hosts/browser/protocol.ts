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
  /** The main thread names the spill file, since it must remove it after ending the worker. */
  spillName: string
}

export interface TableServices {
  evaluate(order: Order, extras: Extras): Promise<AnyFindings>
  /** Of the table that has been evaluated. */
  pointAt(model: number, threshold: number): OperatingPoint
}

export interface MainServices {
  read(id: number, start: number, end: number): Promise<ArrayBuffer>
}

export type ToWorker = { request: Request } | { reply: Reply }
export type FromWorker = ToWorker | { progress: Progress }
