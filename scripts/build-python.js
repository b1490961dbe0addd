// Builds the scripts that the Python package carries. It is installed without node_modules, so they
// hold every library.
import { cpSync, rmSync, writeFileSync } from 'node:fs'
import { build } from 'esbuild'
import { notice, noticesOf } from './notices.js'

const PACKAGE = 'python/rocsweep'
const ENGINE = `${PACKAGE}/_engine`

rmSync(ENGINE, { recursive: true, force: true })
const { metafile } = await build({
  entryPoints: {
    main: 'src/hosts/python/main.ts',
    worker: 'src/hosts/node/worker.ts',
    executor: 'src/hosts/spark/executor.ts',
  },
  outdir: ENGINE,
  outExtension: { '.js': '.cjs' },
  bundle: true,
  metafile: true,
  minify: true,
  platform: 'node',
  target: 'es2022',
  loader: { '.css': 'text' },
  external: ['canvas'],
  define: { 'import.meta.url': 'scriptUrl' },
  banner: {
    js: `${notice}\n"use strict";const scriptUrl=require("node:url").pathToFileURL(__filename);`,
  },
})
writeFileSync(`${ENGINE}/NOTICES.txt`, noticesOf(Object.keys(metafile.inputs)))

// spark/ installs on its own, so it carries a private copy of the package.
rmSync('spark/rocsweep_engine', { recursive: true, force: true })
cpSync(PACKAGE, 'spark/rocsweep_engine', {
  recursive: true,
  filter: (path) => !path.endsWith('__pycache__'),
})
