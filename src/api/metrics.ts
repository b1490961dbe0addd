// The array API's single figures.

import { checkValue, SHARE } from '../input/options.js'
import { wholeAveragePrecision } from '../metrics/average-precision.js'
import { foldSweep } from '../metrics/fold.js'
import { type Ranking, rankingFold } from '../metrics/ranking.js'
import { giniOf, partialAucFold, wholeRocAuc } from '../metrics/roc-auc.js'
import { swept } from './bind.js'

const ranked = (figure: keyof Ranking) =>
  swept({}, (sweep, totals) => foldSweep(sweep, rankingFold(totals))[figure])

export const rocAuc = /* @__PURE__ */ swept(
  { maxFpr: SHARE },
  (sweep, totals, { maxFpr = 1 }: { maxFpr?: number }) =>
    maxFpr === 1
      ? wholeRocAuc(sweep, totals)
      : foldSweep(sweep, partialAucFold(totals, maxFpr)).standardized,
)
export const partialAuc = /* @__PURE__ */ swept(
  { maxFpr: SHARE },
  (sweep, totals, { maxFpr }: { maxFpr: number }) => {
    checkValue('maxFpr', maxFpr, SHARE)
    return foldSweep(sweep, partialAucFold(totals, maxFpr)).raw
  },
)
export const gini = /* @__PURE__ */ swept({}, (sweep, totals) => giniOf(wholeRocAuc(sweep, totals)))
export const averagePrecision = /* @__PURE__ */ swept({}, wholeAveragePrecision)
export const prAuc = /* @__PURE__ */ ranked('prAuc')
export const ks = /* @__PURE__ */ ranked('ks')
