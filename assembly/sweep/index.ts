import { requireMemory } from '../memory'
import { END } from './layout'

export * from './kernels'

requireMemory(END)
