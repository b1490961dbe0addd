import { requireMemory } from '../memory'
import { END } from './layout'

export { CODES, PACKED, PLAIN, REGION_BYTES, RUNS } from './layout'
export { readRuns } from './runs'
export { expandSnappy } from './snappy'

requireMemory(END)
