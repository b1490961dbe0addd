// Builds the command line and the worker thread's script. Every run waits for them to load, and two
// threads cannot share that wait, so they are CommonJS, which starts faster than a module does.
import { chmodSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { isAbsolute, resolve } from 'node:path'
import { build, transform } from 'esbuild'
import { rollup } from 'rollup'
import { notice, noticesOf } from './notices.js'

const MODULES = 'build/cli'
const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'))

const forNode = {
  bundle: true,
  metafile: true,
  platform: 'node',
  target: 'es2022',
  external: [...Object.keys(dependencies), './main.cjs'],
  loader: { '.css': 'text' },
}

function buildOneFile(entry, outfile, banner) {
  return build({
    ...forNode,
    entryPoints: [entry],
    outfile,
    format: 'cjs',
    minify: true,
    define: { 'import.meta.url': 'scriptUrl' },
    banner: {
      js: `${banner}"use strict";const scriptUrl=require("node:url").pathToFileURL(__filename);`,
    },
  })
}

/**
 * What every run needs goes in main.cjs, and each format's reader in a file that loads on demand.
 * esbuild splits only modules, and into dozens, so Rollup joins those that are loaded together.
 */
async function buildMain() {
  rmSync(MODULES, { recursive: true, force: true })
  const built = await build({
    ...forNode,
    entryPoints: ['src/cli/main.ts'],
    outdir: MODULES,
    format: 'esm',
    splitting: true,
  })
  const joined = await rollup({
    input: resolve(MODULES, 'main.js'),
    external: (name) => !name.startsWith('.') && !isAbsolute(name),
    preserveEntrySignatures: 'allow-extension',
    treeshake: false,
  })
  const { output } = await joined.generate({
    format: 'cjs',
    entryFileNames: 'main.cjs',
    chunkFileNames: 'main-[name].cjs',
  })
  for (const { fileName, code } of output) {
    // Names stay, so that a bug's stack can be read.
    const short = await transform(code, {
      minifyWhitespace: true,
      minifySyntax: true,
      format: 'cjs',
      banner: notice,
    })
    writeFileSync(`dist/${fileName}`, short.code)
  }
  return built
}

mkdirSync('dist', { recursive: true })
const builds = await Promise.all([
  buildOneFile('src/cli/launch.ts', 'dist/cli.cjs', ''),
  // In one file, which is all that a user's bundler would copy.
  buildOneFile('src/hosts/node/worker.ts', 'dist/worker.cjs', `${notice}\n`),
  buildMain(),
])
const inputs = builds.flatMap(({ metafile }) => Object.keys(metafile.inputs))
writeFileSync('dist/NOTICES.txt', noticesOf(inputs))
chmodSync('dist/cli.cjs', 0o755)
