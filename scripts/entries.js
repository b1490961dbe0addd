// Every bundle that tsup builds, in order: a later one may hold the text of an earlier one.
import { readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { portableLoader } from './loader.js'
import { notice } from './notices.js'

export const ENGINE = 'python/rocsweep/_engine'

/** Parquet is common, and its reader starts sooner from inside a script. */
const IMPORTED = Object.keys(JSON.parse(readFileSync('package.json', 'utf8')).dependencies).filter(
  (name) => name !== 'hyparquet',
)

/** Gives `#worker-script` the text of a file that an earlier entry has built. */
const inlining = (path) => ({
  name: 'worker-script',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^#worker-script$/ }, () => ({ path, namespace: 'worker' }))
    onLoad({ filter: /^/, namespace: 'worker' }, () => ({
      contents: readFileSync(path),
      loader: 'text',
    }))
  },
})

/** Most of the code by size, and needed only to draw. In the Python package, each is a script of its own. */
const DRAWING = { '@observablehq/plot': 'plot', linkedom: 'linkedom' }

const drawingApart = {
  name: 'drawing-apart',
  setup({ onResolve }) {
    onResolve({ filter: /^(@observablehq\/plot|linkedom)$/ }, ({ path }) => ({
      path: `./${DRAWING[path]}.cjs`,
      external: true,
    }))
  },
}

/**
 * Node 20 cannot require a dependency that is a module, and a compiled script cannot import one. So
 * each is a thenable here, which has import.cjs import it.
 */
const importing = {
  name: 'importing',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^[@a-z]/ }, ({ path, kind }) =>
      kind === 'dynamic-import' && IMPORTED.some((name) => `${path}/`.startsWith(`${name}/`))
        ? { path, namespace: 'imported' }
        : undefined,
    )
    onResolve({ filter: /^\.\/import\.cjs$/ }, () => ({ external: true }))
    onLoad({ filter: /^/, namespace: 'imported' }, ({ path }) => ({
      contents: `export const then = (...handlers) => require('./import.cjs')('${path}').then(...handlers)`,
    }))
  },
}

const withDependencies = { noExternal: [/^(?!node:)/], esbuildPlugins: [importing] }

/** With every library inside, for where there is no node_modules. */
const standalone = { noExternal: [/^(?!node:|canvas$)/], external: ['canvas'], minify: true }

const inBrowser = {
  ...standalone,
  platform: 'browser',
  format: 'iife',
  outDir: 'build/web',
  notices: 'browser',
}

/** CommonJS starts faster than a module does. A dynamic import then puts off running its file, until it is needed. */
const script = (check = '') => ({
  format: 'cjs',
  minify: true,
  define: { 'import.meta.url': 'scriptUrl' },
  banner: {
    js: `${notice}\n"use strict";${check}const scriptUrl=require("node:url").pathToFileURL(__filename);`,
  },
  esbuildOptions(options) {
    options.supported = { 'dynamic-import': false }
  },
})

/** Each is one file that needs no other, so a page can load dist/index.js as it is. */
const library = { format: ['esm', 'cjs'], banner: { js: notice }, esbuildPlugins: [portableLoader] }

/** `notices` names the file of licences that the entry's libraries go into. */
export const ENTRIES = {
  arrays: {
    ...library,
    entry: ['src/index.ts', 'src/js.ts'],
    platform: 'neutral',
    minify: true,
    notices: 'node',
  },
  // Observable Plot comes only as a module.
  plot: { entry: ['src/plot.ts', 'src/plot-browser.ts'], format: 'esm', platform: 'neutral' },
  node: { ...library, entry: ['src/node.ts'], shims: true, notices: 'node' },
  main: {
    ...script(),
    entry: { main: 'src/cli/main.ts' },
    // Names stay, so that a bug's stack can be read.
    minify: false,
    minifyWhitespace: true,
    minifySyntax: true,
    ...withDependencies,
    notices: 'node',
  },
  worker: {
    ...script(),
    entry: { worker: 'src/hosts/node/worker.ts' },
    ...withDependencies,
    notices: 'node',
  },
  bin: {
    ...script(),
    entry: { cli: 'src/cli/launch.ts' },
    banner: { js: script().banner.js.replace(`${notice}\n`, '') },
  },
  workers: {
    ...inBrowser,
    entry: { library: 'src/hosts/browser/worker.ts', page: 'src/web/worker/main.ts' },
  },
  browser: {
    ...inBrowser,
    entry: ['src/browser.ts'],
    format: ['esm', 'cjs'],
    outDir: 'dist',
    banner: { js: notice.replace('NOTICES', 'BROWSER-NOTICES') },
    esbuildPlugins: [inlining('build/web/library.global.js')],
  },
  page: {
    ...inBrowser,
    entry: { script: 'src/web/page/main.ts' },
    loader: { '.css': 'text', '.csv': 'text' },
    esbuildPlugins: [inlining('build/web/page.global.js')],
  },
  style: { ...inBrowser, entry: ['src/web/page.css'], loader: {} },
  python: {
    // _node.py says what is wrong when an old Node stops.
    ...script('if(parseInt(process.versions.node)<20)process.exit(1);'),
    ...standalone,
    entry: {
      main: 'src/hosts/python/main.ts',
      worker: 'src/hosts/node/worker.ts',
      executor: 'src/hosts/spark/executor.ts',
    },
    outDir: ENGINE,
    clean: true,
    esbuildPlugins: [drawingApart],
    notices: 'python',
  },
  drawing: {
    ...script(),
    ...standalone,
    entry: Object.fromEntries(
      Object.entries(DRAWING).map(([library, name]) => [
        name,
        fileURLToPath(import.meta.resolve(library)),
      ]),
    ),
    outDir: ENGINE,
    notices: 'python',
  },
  types: {
    entry: ['src/index.ts', 'src/js.ts', 'src/node.ts', 'src/browser.ts', 'src/plot.ts'],
    format: ['esm', 'cjs'],
    dts: { only: true },
  },
}
