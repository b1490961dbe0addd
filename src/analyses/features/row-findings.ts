// Findings about rows that repeat, or that the model was trained on.

import { spell } from '../../option-names.js'
import { counted, grouped, listed, percent } from '../../text.js'
import { placeAmong, sizeOf } from './collect.js'
import type { Evidence } from './evidence.js'
import type { Profile } from './profile.js'
import type { ByClass, FeatureFinding } from './report.js'

/** Copies are serious once they make up this share of a class. */
const SERIOUS_SHARE = 0.01
/** Columns are too coarse to show true copies if a row has a twin by chance this often. */
const COARSE = 0.001

/** How often two rows would agree in every column, if the columns were independent. */
function chanceOfTwins(profiles: Profile[], rows: number): number {
  return profiles.reduce((chance, { feature, ties, levels }) => {
    const squares = (ties?.squares ?? 0) + levels.squares + feature.missing ** 2
    return (chance * (squares - rows)) / (rows * Math.max(1, rows - 1))
  }, 1)
}

function described(count: number, byClass: ByClass | undefined, rows: ByClass) {
  if (!byClass) return { share: count / sizeOf(rows), text: percent(count / sizeOf(rows)) }
  const sides = (['positive', 'negative'] as const).filter((side) => rows[side] > 0)
  const shares = sides.map((side) => byClass[side] / rows[side])
  const texts = sides.map(
    (side, at) => `${grouped(byClass[side])} of the ${side}s, or ${percent(shares[at])}`,
  )
  return { share: Math.max(...shares), text: texts.join('; ') }
}

export function rowFindings({ table, training, profiles, duplicates }: Evidence): FeatureFinding[] {
  const { columns, repeated, inTraining = 0, repeatedInTraining = 0 } = duplicates
  const compared = profiles.filter(({ feature }) => columns.includes(feature.column))
  const chance = chanceOfTwins(compared, sizeOf(table.rows))
  const findings: FeatureFinding[] = []

  /** `others` are the rows among which each row could have a twin. */
  function add(
    kind: FeatureFinding['kind'],
    problem: string,
    { share, text }: ReturnType<typeof described>,
    others: ByClass,
    remedy: string,
  ): void {
    // With one column, the chance of a twin would be estimated from the copies themselves.
    const isCoarse = compared.length === 1 || chance * sizeOf(others) >= COARSE
    findings.push({
      kind,
      serious: !isCoarse && share >= SERIOUS_SHARE,
      columns,
      problem: `${problem} (${text}).`,
      remedy: isCoarse
        ? `These columns have so few values that rows can agree by chance. Name more, or give ${spell('id')}, to find true copies.`
        : remedy,
    })
  }

  if (training && inTraining > 0)
    add(
      'inTraining',
      `The training rows hold a copy of ${counted(inTraining, 'row')}`,
      described(inTraining, duplicates.inTrainingByClass, table.rows),
      training.rows,
      'That flatters the model. Split first, and then over-sample the training rows alone.',
    )
  if (repeated > 0)
    add(
      'repeated',
      `An earlier row has the same features as ${counted(repeated, 'row')}`,
      described(repeated, duplicates.repeatedByClass, table.rows),
      table.rows,
      'Copies are not independent, and may come from over-sampling or a join. Evaluate on rows that were not over-sampled.',
    )
  if (!training) return findings
  if (repeatedInTraining > 0) {
    add(
      'repeated',
      `Among the training rows, an earlier one has the same features as ${counted(repeatedInTraining, 'row')}`,
      described(repeatedInTraining, duplicates.repeatedInTrainingByClass, training.rows),
      training.rows,
      `That is as it should be after over-sampling. Correct the probabilities with ${spell('trainPrevalence')}.`,
    )
    findings[findings.length - 1].serious = false
  }
  const { trainingFeatures } = table.scanned.setup.settings
  const absent = profiles
    .map(({ feature }) => feature.column)
    .filter((name) => placeAmong(trainingFeatures, name) < 0)
  if (absent.length > 0)
    findings.push({
      kind: 'unchecked',
      serious: false,
      columns: absent,
      problem: `The training rows lack ${listed(absent)}, so rows are compared on the other ${counted(columns.length, 'column')}.`,
      remedy: `Name the features with ${spell('features')} to choose which.`,
    })
  return findings
}
