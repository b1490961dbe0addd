// The page's worker: that of rocsweep/browser, with what only the page needs.

import { browserHost } from '../../hosts/browser/host.js'
import { listen } from '../../hosts/browser/main-thread.js'
import { evaluated, tableServices, tablesOf } from '../../hosts/browser/services.js'
import { useSpelling } from '../../option-names.js'
import { CURVE_FILES, curveCsv } from '../../report/csv.js'
import { FIELD_NAMES } from '../page/form/wording.js'
import type { Services } from '../protocol.js'
import { previewOf } from './preview.js'
import { race } from './race.js'
import { revise, verticesFor } from './revise.js'

const services: Services = {
  ...tableServices,
  verticesFor,
  revise,

  preview: (order) => previewOf(tablesOf(order).main, order.options, browserHost(order)),

  curve: (name) =>
    new Blob(
      Array.from(
        curveCsv(CURVE_FILES[name], evaluated.curves),
        (bytes) => new Blob([bytes as BlobPart]),
      ),
      { type: 'text/csv' },
    ),

  race,
}

useSpelling(FIELD_NAMES)
listen(services)
