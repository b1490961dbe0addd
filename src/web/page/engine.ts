// The client of rocsweep/browser, with the page's own worker, which has more services.

import script from '#worker-script'
import { Client } from '../../hosts/browser/client.js'
import { checkRequest } from '../../hosts/browser/options.js'
import type { Progress } from '../../options/types.js'
import type { AnyFindings } from '../../report/report.js'
import type { Job, Preview, Services } from '../protocol.js'

export class Engine extends Client<Services> {
  constructor(onProgress?: (progress: Progress) => void) {
    super(script, onProgress)
  }

  async preview({ files, options }: Job): Promise<Preview> {
    return this.ask('preview', await this.orderOf(files, options))
  }

  async evaluate({ files, labels, options }: Job): Promise<AnyFindings> {
    const all = { ...options, labels }
    checkRequest(files, all)
    return this.ask('evaluate', await this.orderOf(files, all), { plots: 'all' })
  }
}
