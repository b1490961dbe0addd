import { defineConfig } from 'tsup'
import { portableLoader } from './scripts/loader.js'
import { notice } from './scripts/notices.js'

// Each entry is one file that needs no other, so a page can load dist/index.js as it is.
const common = {
  target: 'es2022',
  splitting: false,
  silent: true,
  removeNodeProtocol: false,
  loader: { '.css': 'text' },
  esbuildPlugins: [portableLoader],
}
const library = { ...common, format: ['esm', 'cjs'] }
const forPages = { ...library, platform: 'neutral', minify: true }
export const banner = { js: notice }

export default defineConfig([
  { ...forPages, entry: ['src/index.ts'], banner },
  { ...forPages, entry: ['src/js.ts'], banner },
  // Observable Plot comes only as a module.
  { ...common, entry: ['src/plot.ts', 'src/plot-browser.ts'], format: 'esm', platform: 'neutral' },
  { ...library, entry: ['src/node.ts'], shims: true, banner: { js: notice } },
  {
    ...library,
    entry: ['src/index.ts', 'src/js.ts', 'src/node.ts', 'src/browser.ts', 'src/plot.ts'],
    dts: { only: true },
  },
])
