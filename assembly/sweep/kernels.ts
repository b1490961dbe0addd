export { sumAreas } from './areas'
export { widen } from './keys'
export {
  AREAS,
  CLASSES,
  COSTS,
  CUTS,
  EXTRA,
  FP,
  FP_COST,
  INPUT,
  NARROW,
  OFFSETS,
  ORDER,
  SCORES,
  SORTED,
  THRESHOLDS,
  TOTAL,
  TP,
  TP_COST,
  WEIGHTS,
} from './layout'
export { countPairs } from './pairs'
export { assignSlots, place, placeNarrow } from './partition'
export { sumPrecisions } from './precisions'
export { indexCuts } from './root'
export { sort } from './sort'
export { countRows, mergeTies, sumColumn } from './sweep'
export { addUp } from './total'
export { keepTurns } from './turns'
export { weighPairs } from './weighted-pairs'
