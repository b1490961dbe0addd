import { readFileSync } from 'node:fs'
import { defineConfig } from 'tsup'

// Each entry is one file that needs no other, so a page can load dist/index.js as it is.
const common = {
  target: 'es2022',
  splitting: false,
  silent: true,
  removeNodeProtocol: false,
  loader: { '.css': 'text' },
}
const library = { ...common, format: ['esm', 'cjs'] }
const forPages = { ...library, platform: 'neutral', minify: true }
const banner = { js: '/*! rocsweep, MIT licence. Holds @assemblyscript/loader, Apache-2.0. */' }

// Every run waits for these to load, and two threads cannot share that wait. CommonJS starts faster
// than a module does, and one short file faster than several.
const quickToStart = {
  ...common,
  format: 'cjs',
  shims: true,
  minifyWhitespace: true,
  minifySyntax: true,
}
const commanderLicence = readFileSync('node_modules/commander/LICENSE', 'utf8')

/** Commander loads child_process, and so the network modules, for subcommands, and we have none. */
const withoutSubcommands = {
  name: 'without-subcommands',
  setup(build) {
    build.onLoad({ filter: /commander.lib.command\.js$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replace("require('node:child_process')", 'undefined'),
    }))
  },
}

export default defineConfig([
  { ...forPages, entry: ['src/index.ts'], banner },
  { ...forPages, entry: ['src/js.ts'] },
  { ...library, entry: ['src/node.ts'], shims: true, banner },
  { ...quickToStart, entry: { cli: 'src/cli/launch.ts' }, external: ['./main.cjs'] },
  {
    ...quickToStart,
    entry: { main: 'src/cli/main.ts' },
    esbuildPlugins: [withoutSubcommands],
    banner: { js: `${banner.js}\n/*! Holds commander. ${commanderLicence}*/` },
  },
  { ...quickToStart, entry: { worker: 'src/node/worker.ts' }, banner },
  {
    ...common,
    entry: { engine: 'src/spark/main.ts' },
    format: 'cjs',
    outDir: 'spark/rocsweep_engine',
    banner,
  },
  { ...library, entry: ['src/index.ts', 'src/js.ts', 'src/node.ts'], dts: { only: true } },
])
