// Builds the scripts that the Python package carries. It is installed without node_modules, so they
// hold every library.
import { rmSync, writeFileSync } from 'node:fs'
import { build } from 'esbuild'
import { notice, noticesOf } from './notices.js'

const ENGINE = 'python/rocsweep/_engine'

/** Most of the code by size, and needed only to draw. Each is a script of its own. */
const DRAWING = { '@observablehq/plot': 'plot', linkedom: 'linkedom' }

const drawingApart = {
  name: 'drawing-apart',
  setup(bundler) {
    bundler.onResolve({ filter: /^(@observablehq\/plot|linkedom)$/ }, ({ path, kind }) =>
      kind === 'entry-point' ? undefined : { path: `./${DRAWING[path]}.cjs`, external: true },
    )
  },
}

rmSync(ENGINE, { recursive: true, force: true })
const { metafile } = await build({
  entryPoints: {
    main: 'src/hosts/python/main.ts',
    worker: 'src/hosts/node/worker.ts',
    executor: 'src/hosts/spark/executor.ts',
    ...Object.fromEntries(Object.entries(DRAWING).map(([library, name]) => [name, library])),
  },
  outdir: ENGINE,
  outExtension: { '.js': '.cjs' },
  bundle: true,
  metafile: true,
  minify: true,
  platform: 'node',
  target: 'es2022',
  supported: { 'dynamic-import': false },
  loader: { '.css': 'text' },
  external: ['canvas'],
  plugins: [drawingApart],
  define: { 'import.meta.url': 'scriptUrl' },
  banner: {
    // _node.py says what is wrong when an old Node stops.
    js: `${notice}\n"use strict";if(parseInt(process.versions.node)<20)process.exit(1);const scriptUrl=require("node:url").pathToFileURL(__filename);`,
  },
})
writeFileSync(`${ENGINE}/NOTICES.txt`, noticesOf(Object.keys(metafile.inputs)))
