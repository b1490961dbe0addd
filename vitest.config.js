import { fileURLToPath } from 'node:url'
import { defineConfig } from 'vitest/config'

export default defineConfig({
  // Overruns in linear memory are silent, so tests of src/ run on kernels with assertions.
  resolve: { alias: { '#wasm': fileURLToPath(new URL('build/debug', import.meta.url)) } },
  test: {
    // The default leaves a core idle, which on two is half of them.
    maxWorkers: '100%',
    include: ['test/**/*.test.ts'],
    // These need more programs, so `npm run test:browsers` runs them.
    exclude: ['test/browsers/**'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
})
