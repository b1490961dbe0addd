// The files of --curves. Any thread can sweep the stored rows, so each may write a file of its own.

import { constants, openSync } from 'node:fs'
import type { Engine } from '../../engine/ranges.js'
import type { Stored } from '../../engine/store.js'
import { sweepOf } from '../../engine/sweep.js'
import { CURVE_FILES, type CurveSource, curveCsv } from '../../report/csv.js'
import { attempt } from './io-error.js'
import { writeContent } from './outputs.js'

/** Plain data, so that it can pass between threads. */
interface CurveFile {
  /** A key of CURVE_FILES. */
  name: string
  path: string
  models: (Omit<CurveSource, 'sweep'> & { stored: Stored })[]
}

export interface CurveServices {
  writeCurve(file: CurveFile, draft: string): Promise<void>
}

export function contentOf(engine: Engine, { name, models }: CurveFile): Iterable<Uint8Array> {
  const sources = models.map((model) => ({ ...model, sweep: sweepOf(engine, model.stored) }))
  return curveCsv(CURVE_FILES[name], sources)
}

export function curveServices(engine: Engine): CurveServices {
  return {
    writeCurve(file, draft) {
      // This never creates the draft: the main thread may have stopped, and removed it.
      const opened = attempt('write', file.path, () => openSync(draft, constants.O_WRONLY))
      return writeContent(file.path, opened, contentOf(engine, file))
    },
  }
}
