import { requireMemory } from '../memory'
import { END } from './layout'

export { widen } from './keys'
export {
  CLASSES,
  COSTS,
  CUTS,
  FP,
  FP_COST,
  IDS,
  INPUT,
  OFFSETS,
  ORDER,
  SCORES,
  SORTED,
  THRESHOLDS,
  TP,
  TP_COST,
  WEIGHTS,
} from './layout'
export { countPairs } from './pairs'
export { assignSlots, place } from './partition'
export { sort } from './sort'
export { sweepCounts, sweepSums } from './sweep'
export { indexCuts } from './trie'

requireMemory(END)
