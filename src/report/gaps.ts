// The periods that have no rows, which a chart over time must leave open.

import type { GroupModel, GroupReport } from '../analyses/report.js'
import { PERIODS, periodsIn } from '../input/periods.js'
import { instantOf, offsetAt } from '../input/time-zone.js'
import { periodsOf, type ShownSlicing } from './sections/slicings.js'

/** One stray date could otherwise add millions of hours. */
const MAX_GAP = 40

/** In milliseconds. Without the Z, an hour would be read in this machine's zone. */
export const startOfPeriod = ({ group }: GroupReport): number =>
  Date.parse(group?.includes('T') ? `${group}Z` : `${group}`)

function emptyPeriod(start: number, { by, group, models }: GroupReport): GroupReport {
  return {
    by,
    group: new Date(start).toISOString().slice(0, group?.length),
    rows: 0,
    models: models.map(({ score }) => ({ score, rocAuc: NaN }) as GroupModel),
  } as GroupReport
}

/** When the clocks go forward, an hour does not exist. */
function isSkippedHour(period: GroupReport, zone?: string): boolean {
  const lastMinute = startOfPeriod(period) + 59 * 60_000
  const instant = instantOf(lastMinute, zone)
  return !!period.group?.includes('T') && instant + offsetAt(instant, zone) !== lastMinute
}

/** The periods in order, with an empty one for each that is absent. A long gap keeps only its end. */
export function periodsWithGaps(slicing: ShownSlicing): GroupReport[] {
  const { startOf } = PERIODS[periodsIn(slicing.by)[0]]
  return periodsOf(slicing).flatMap((period, index, periods) => {
    const previous = startOfPeriod(periods[index - 1] ?? period)
    const run = [period]
    let start = startOf(startOfPeriod(period) - 1)
    for (; start > previous && run.length <= MAX_GAP; start = startOf(start - 1))
      run.unshift(emptyPeriod(start, period))
    return run.filter((each) => each === period || !isSkippedHour(each, slicing.timeZone))
  })
}
