// The client of rocsweep/browser, with the page's own worker, which has more services.

import script from '#worker-script'
import { Client } from '../../hosts/browser/client.js'
import { type BrowserOptions, checkRequest } from '../../hosts/browser/options.js'
import type { Progress } from '../../options/types.js'
import type { FormatOptions } from '../../read/table.js'
import type { AnyFindings } from '../../report/report.js'
import type { Preview, Services } from '../protocol.js'
import { withMarkers } from './paths.js'
import { currentState, readEntries, type State } from './state.js'

export interface Job {
  /** The parts of one table. */
  files: readonly File[]
  options: BrowserOptions
}

/** Throws if the options cannot go together. */
export function jobOf(state: State): Job {
  const { main = [], ...secondFiles } = withMarkers(state)
  const options = { ...readEntries(state.entries).options, ...secondFiles }
  checkRequest(main, options)
  return { files: main, options }
}

export class Engine extends Client<Services> {
  constructor(onProgress?: (progress: Progress) => void) {
    super(script, onProgress)
  }

  /** The visitor may have left some of a folder's files out, or given them another role. */
  protected override filesBeside(): readonly File[] {
    const { files, leftOut = [] } = currentState()
    return [...Object.values(files).flat(), ...leftOut]
  }

  async preview(files: readonly File[], format: FormatOptions): Promise<Preview> {
    return this.ask('preview', await this.orderOf(files, format))
  }

  async evaluate({ files, options }: Job): Promise<AnyFindings> {
    return this.ask('evaluate', await this.orderOf(files, options), { plots: 'all' })
  }
}
