// Whether a model is overfitted, underfitted or neither, and on what grounds.

import { type AucEstimate, chanceGap, chanceMargin, rarerClassSize } from '../metrics/fit.js'
import type { Training } from './report.js'

/** A narrower gap in ROC AUC is not worth acting on, even if it is significant. */
const MATERIAL_GAP = 0.02
/** If a gap this wide cannot be ruled out, there are too few rows to clear the model. */
const WIDE_GAP = 0.05
const LOW_AUC = 0.7
/** With fewer rows in a class, the normal approximation fails. */
const MIN_CLASS_ROWS = 10

type Verdict = Pick<Training, 'verdict' | 'grounds'>

export const REMEDIES = {
  overfitted:
    'Regularise or simplify the model, or train it on more rows. Check too that both tables come from one population, since drift gives the same gap.',
  underfitted: 'Try a more flexible model or less regularisation, and then better features.',
}

const figure = (value: number) => value.toFixed(4)
const neither = (grounds: string): Verdict => ({ verdict: 'neither', grounds })

function tooFew(...estimates: AucEstimate[]): string {
  const fewest = Math.min(...estimates.map(rarerClassSize))
  const rare = estimates.some(({ positives }) => positives === fewest) ? 'positives' : 'negatives'
  return `There are too few ${rare} to tell`
}

/** The verdict on a low training AUC, for a model that is not clearly overfitted. */
function verdictOnLevel(training: AucEstimate, both: string): Verdict {
  if (training.rocAuc + chanceMargin(training, 0.5) < 0.5)
    return neither(`${both}. That is worse than a coin toss, so the scores may be inverted.`)
  if (training.rocAuc + chanceMargin(training, LOW_AUC) >= LOW_AUC)
    return neither(`${both}. ${tooFew(training)} whether the first is truly under ${LOW_AUC}.`)
  return {
    verdict: 'underfitted',
    grounds: `${both}, so it is clearly under ${LOW_AUC} even on rows that the model has seen. Weak features look the same as a model that is too simple.`,
  }
}

export function fitVerdict(training: AucEstimate, held: AucEstimate): Verdict {
  const gap = training.rocAuc - held.rocAuc
  if (Number.isNaN(gap)) {
    const rows = Number.isNaN(training.rocAuc) ? 'the training rows' : 'these rows'
    return neither(`ROC AUC is undefined on ${rows}, which hold one class, so there is no telling.`)
  }
  const both = `ROC AUC is ${figure(training.rocAuc)} on the training rows and ${figure(held.rocAuc)} on these`
  const cannotTell = `${both}. ${tooFew(training, held)}`
  if (Math.round(Math.min(rarerClassSize(training), rarerClassSize(held))) < MIN_CLASS_ROWS)
    return neither(`${cannotTell}: each table needs ${MIN_CLASS_ROWS} independent ones.`)

  const chance = chanceGap(training, held)
  const byChance = `the ${figure(chance)} that chance could give${held.variance === undefined ? ' (a cautious bound, as the rows are weighted)' : ''}`
  const isClear = Math.abs(gap) >= MATERIAL_GAP && Math.abs(gap) > chance
  if (isClear && gap > 0)
    return {
      verdict: 'overfitted',
      grounds: `${both}. The gap of ${figure(gap)} is more than ${byChance}.`,
    }
  if (isClear && held.rocAuc >= LOW_AUC)
    return neither(`${both}. It is clearly higher on these, so the two tables may not be alike.`)
  if (training.rocAuc < LOW_AUC) return verdictOnLevel(training, both)
  if (gap >= MATERIAL_GAP || gap + chance >= WIDE_GAP)
    return neither(`${cannotTell}: the gap of ${figure(gap)} is within ${byChance}.`)
  return neither(
    `${both}. The first is not under ${LOW_AUC}, and the gap is under the ${MATERIAL_GAP} that would matter.`,
  )
}

export function fitWarning({ verdict, grounds }: Verdict): string | false {
  return verdict !== 'neither' && `The model is ${verdict}. ${grounds} ${REMEDIES[verdict]}`
}
