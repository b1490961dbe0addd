// The bootstrap's kernel for a backend. JavaScript's is not a part of its backend, so that a bundle
// without the bootstrap leaves it out.

import type { Backend } from './backend.js'
import { createJsResampler } from './js/resampler.js'
import type { Resampler } from './resampler.js'

const started = new WeakMap<Backend, Resampler>()

export function resamplerOf(backend: Backend): Resampler {
  const resampler = started.get(backend) ?? backend.createResampler?.() ?? createJsResampler()
  started.set(backend, resampler)
  return resampler
}
