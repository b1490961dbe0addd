import { requireMemory } from '../memory'
import { END } from './layout'

export { readCodes, readFlags } from './codes'
export { findFields, lines, openQuote, strayQuote } from './fields'
export {
  CODES,
  ENDS,
  FIRSTS,
  MAX_POWER,
  MIN_POWER,
  NUMBERS,
  ODD,
  POWERS,
  ROWS,
  TEXT,
} from './layout'
export { readNumbers } from './number'
export { findRows, oddRecords } from './rows'

requireMemory(END)
