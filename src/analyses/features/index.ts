// Checks the features: their shapes, levels, missing values, correlations and repeated rows.

import { joinStored } from '../../engine/store.js'
import { isTask } from '../../estimate/design.js'
import { balanceOf } from '../../metrics/balance.js'
import { correlationOf } from '../../metrics/moments.js'
import { grouped } from '../../text.js'
import type { Analysis, Scanned } from '../analysis.js'
import {
  type Collected,
  comparedOf,
  featureCollector,
  featureStores,
  joinCollected,
  sizeOf,
} from './collect.js'
import { duplicatesOf, duplicatesPass } from './duplicates.js'
import { findingsIn } from './findings.js'
import { levelsPass, spellingPass } from './levels.js'
import { patternsOf } from './patterns.js'
import { type Profile, profilesOf, type Table } from './profile.js'
import { valuesPass } from './values.js'

const MAX_CORRELATIONS = 10_000

function tableOf(scanned: Scanned): Table {
  const { settings } = scanned.setup
  const own = scanned.collected.flat().filter((each) => Object(each).censuses) as Collected[]
  return { ...joinCollected(own), scanned, hasClasses: !settings.hasNoLabels && !isTask(settings) }
}

/** The correlation of each pair of numeric features, strongest first. */
function pairsOf({ moments }: Table, profiles: Profile[]) {
  const numeric = profiles.filter(({ feature }) => feature.kind === 'numeric')
  return numeric
    .flatMap((x, place) =>
      numeric.slice(place + 1).map((y) => ({
        a: x.feature.column,
        b: y.feature.column,
        ...correlationOf(moments, x.index, y.index),
      })),
    )
    .filter(({ r }) => !Number.isNaN(r))
    .sort((left, right) => Math.abs(right.r) - Math.abs(left.r))
}

function balanceIn({ rows, scanned: { positiveLabel } }: Table) {
  return balanceOf({ rows: sizeOf(rows), positives: rows.positive, positiveLabel }, rows)
}

export const features: Analysis<Collected> = {
  isWanted: (setup) => !!setup.features,
  passes: [valuesPass, spellingPass, levelsPass, duplicatesPass],
  scanStores: featureStores,
  collect: featureCollector,

  *conclude(conclusion) {
    const { study, report, run, warn } = conclusion
    const { setup } = study.table
    const names = setup.features ?? []
    const table = tableOf(study.table)
    const [training, reference] = [study.training?.table, study.reference].map(
      (scanned) => scanned && tableOf(scanned),
    )
    const { profiles, patterns } = yield* profilesOf(conclusion, table, reference)

    const tables = training ? [table, training] : [table]
    const inputs = (training ? ['rows', 'copies'] : ['rows']).map((name) => ({
      stored: joinStored(tables.map(({ scanned }) => scanned.stores[name])),
      plan: undefined,
    }))
    const { summaries } = yield* run(duplicatesPass, { inputs })
    const compared = comparedOf(setup).filter((index) => !table.censuses[index].isCompound)
    const duplicates = duplicatesOf(
      summaries,
      compared.map((index) => names[index]),
      tables.map(({ hasClasses }) => hasClasses),
    )

    const pairs = pairsOf(table, profiles)
    const findings = findingsIn({ table, training, reference, profiles, pairs, duplicates })
    if (table.hasClasses && setup.scores === 0) Object.assign(report, balanceIn(table))
    report.featureFindings = findings
    report.features = profiles.map(({ feature }) => feature)
    report.correlations = pairs.slice(0, MAX_CORRELATIONS).map(({ a, b, r }) => ({ a, b, r }))
    report.missingPatterns = patternsOf(patterns, names)
    report.duplicates = duplicates
    for (const { problem, remedy, serious } of findings) warn(serious && `${problem} ${remedy}`)
    warn(
      pairs.length > MAX_CORRELATIONS &&
        `Of ${grouped(pairs.length)} correlations, the report lists the strongest ${grouped(MAX_CORRELATIONS)}.`,
    )
  },
}
