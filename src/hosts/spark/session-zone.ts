// Times follow the session's zone, as they do in Spark's own `date_trunc` and `show`.

import { invalidOption } from '../../input/options.js'
import { isTimeZone } from '../../input/time-zone.js'
import { spell } from '../../option-names.js'
import { usesTimes } from '../../options/conflicts.js'
import type { FileOptions } from '../../options/types.js'
import { quoted } from '../../text.js'

export function inSessionZone(options: FileOptions, timeZone: string): FileOptions {
  if (options.timeZone !== undefined || !usesTimes(options)) return options
  if (isTimeZone(timeZone)) return { ...options, timeZone }
  throw invalidOption(
    `spark.sql.session.timeZone is ${quoted(timeZone)}, which is neither a name such as Europe/Paris nor an offset such as +05:30. Set it to one, or give ${spell('timeZone')}.`,
    'timeZone',
  )
}
