// The sweep's kernels, plus those that only a study needs. Single metrics bundle the sweep alone.

import { requireMemory } from '../memory'
import { STUDY_END } from './layout'

export * from '../sweep/kernels'
export { addToTable, binValues } from './bins'
export { sumFit, sumLosses, writeLogits } from './calibration'
export { deal, placeInCells, sumByCode, tallyCells } from './cells'
export { addStandings } from './classes'
export {
  ABOVE,
  BINS,
  BOUNDS,
  CELL_FP,
  CELL_THRESHOLDS,
  CELL_TP,
  DEALT,
  FIRSTS,
  GIVEN,
  LASTS,
  MEMBERS,
  RESULT,
  SUMS,
} from './layout'
export { numberKeys } from './names'
export { narrowToFloats, narrowToWholes, packShorts } from './narrowing'
export { placeRows, spreadPlacements, sumPlacements } from './placements'

requireMemory(STUDY_END)
