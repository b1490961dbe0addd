// The exact figures of weak spots. Each spot is evaluated as a group, for its one problem.

import type { Steps } from '../../engine/work.js'
import { MATERIAL_GAP, weaknessOf } from '../../metrics/weakness.js'
import type { Conclusion, Setup } from '../analysis.js'
import { grouping, slicingPlansOf } from '../groups/grouping.js'
import { estimatedIn } from '../groups/report.js'
import { rowShape, rowStore } from '../groups/stored.js'
import { POSITIVES, ROWS } from '../groups/table.js'
import type { WeakSpot } from '../report.js'
import { picking } from './passes.js'
import type { Spot } from './search.js'
import { layoutOf, problemColumnsOf, SEARCHED } from './store.js'

function aloneIn({ settings, rows }: Setup): Setup {
  const unused = {
    multiclass: false,
    multilabel: false,
    isJoined: false,
    referenceBins: undefined,
    referenceGroup: undefined,
    against: undefined,
  }
  return { settings: { ...settings, ...unused, by: true }, scores: 1, rows }
}

export function* withFigures(
  { study, settings, run }: Conclusion,
  problem: number,
  spots: Spot[],
): Steps<WeakSpot[]> {
  if (spots.length === 0) return []
  const { table, models, plans } = study
  const { stores, classNames, firstRows } = table
  const setup = aloneIn(table.setup)
  const { costFp, costFn, units } = layoutOf(table.setup)
  const picked = yield* run(picking, {
    inputs: [
      {
        stored: stores[SEARCHED],
        plan: {
          problem: problemColumnsOf(table.setup, problem, classNames),
          extras: { costFp: costFp[0], costFn: costFn[0], units: units[0] },
          regions: spots.map(({ region }) => region),
          setup,
        },
      },
    ],
    shapes: { [rowStore(0)]: rowShape(setup) },
  })
  const [plan] = slicingPlansOf({
    ...study,
    table: { ...table, setup },
    models: [models[problem]],
    plans: [plans[problem]],
  })
  plan.leastProfiled = Infinity
  const { summaries } = yield* run(grouping, {
    inputs: [{ stored: picked.stores[rowStore(0)], plan: { plan, firstRows, keepsAll: false } }],
  })
  picked.release()

  const objects = new Map(summaries[0].flatMap((each) => each.objects))
  const lines = new Map(
    summaries[0].flatMap(({ shown }) => shown.map(({ name, line }) => [name, line])),
  )
  return spots.flatMap(({ where, evidence, tolerance }, place) => {
    if (Number(objects.get(String(place))?.clustering?.designEffect) > tolerance) return []
    const line = lines.get(String(place)) as number[]
    const [{ score, ...figures }] = estimatedIn(line, String(place), { ...plan, objects }).models
    const weakness = weaknessOf(evidence)
    // Close scores share a stratum and count as tied in the search, so check the exact AUC.
    if (Number(weakness.othersRocAuc) - figures.rocAuc < MATERIAL_GAP) {
      weakness.reasons = weakness.reasons.filter((reason) => reason !== 'ranking')
      delete weakness.othersRocAuc
    }
    const [rows, positives] = [line[ROWS], line[POSITIVES]]
    const spot = {
      where: [...(table.setup.filters ?? []), ...where],
      ...weakness,
      rows,
      positives,
      negatives: rows - positives,
      ...figures,
    }
    if (settings.multiclass) Reflect.deleteProperty(spot, 'operatingPoint')
    return weakness.reasons.length > 0 ? spot : []
  })
}
