import { requireMemory } from '../memory'
import { END } from './layout'

export { readCodes, readFlags } from './codes'
export { findFields, lines, openQuote, strayQuote } from './fields'
export { findValues } from './json-lines'
export {
  CODES,
  ENDS,
  FIRSTS,
  KEYS,
  MAX_POWER,
  MIN_POWER,
  NUMBERS,
  ODD,
  PATTERN,
  POWERS,
  ROWS,
  TEXT,
} from './layout'
export { readNumbers } from './number'
export { findRows, oddRecords } from './rows'

requireMemory(END)
