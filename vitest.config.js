import { fileURLToPath } from 'node:url'
import { defineConfig } from 'vitest/config'

// These spy on what a process does once, so each needs a fresh one.
const ISOLATED = [
  'test/hosts/budget.test.ts',
  'test/hosts/errors.test.ts',
  'test/read/codecs.test.ts',
  'test/read/formats-binary.test.ts',
]

// These drive real browsers, so `npm run test:browsers` runs them.
export const IN_BROWSERS = [
  'test/browsers/*.test.ts',
  'test/web/*.test.ts',
  'test/hosts/browser.test.ts',
  'test/examples/dashboard.test.ts',
]

// So that a kernel's failure has its functions' names in the stack.
export const resolve = {
  alias: { '#wasm': fileURLToPath(new URL('build/debug', import.meta.url)) },
}

export default defineConfig({
  resolve,
  test: {
    // The default leaves a core idle, which on two is half of them.
    maxWorkers: '100%',
    projects: [
      { extends: true, test: { name: 'isolated', include: ISOLATED } },
      {
        extends: true,
        test: {
          name: 'shared',
          // Loading and warming up src/ afresh would cost each file a second or more.
          isolate: false,
          include: ['test/**/*.test.ts'],
          exclude: [...IN_BROWSERS, ...ISOLATED],
        },
      },
    ],
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
})
