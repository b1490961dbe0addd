import { defineConfig } from 'vitest/config'
import { IN_BROWSERS, resolve } from '../../vitest.config.js'

export default defineConfig({
  resolve,
  test: {
    include: IN_BROWSERS,
    // Without Chromium these must fail, and not be skipped.
    env: { REQUIRE_BROWSER: '1' },
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
})
