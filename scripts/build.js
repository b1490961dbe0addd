// Builds the entries that are named, or all of them.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { build } from 'tsup'
import { ENGINE, ENTRIES } from './entries.js'
import { noticesOf } from './notices.js'

const NOTICES = {
  node: 'dist/NOTICES.txt',
  browser: 'dist/BROWSER-NOTICES.txt',
  python: `${ENGINE}/NOTICES.txt`,
}

/** One file, with its styles, its script and its worker's script inside. */
function writePage() {
  const read = (path) => readFileSync(path, 'utf8')
  // esbuild escapes a closing script tag, but this too would change how HTML reads the script.
  const script = read('build/web/script.global.js').replaceAll('<!--', '\\x3c!--')
  const notices = `<!--\n${read(NOTICES.browser).replaceAll('--', '- -')}-->`
  const page = read('src/web/index.html')
    .replace('<!-- STYLE -->', () => `<style>${read('build/web/page.css')}</style>`)
    .replace('<!-- SCRIPT -->', () => `<script>${script}</script>\n${notices}`)
  mkdirSync('dist/web', { recursive: true })
  writeFileSync('dist/web/index.html', page)
}

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(ENTRIES)
const inputs = {}
for (const name of names) {
  const { notices, esbuildPlugins = [], ...entry } = ENTRIES[name]
  const listing = {
    name: 'inputs',
    setup({ onEnd }) {
      onEnd(({ metafile }) => {
        if (notices && metafile)
          inputs[notices] = [...(inputs[notices] ?? []), ...Object.keys(metafile.inputs)]
      })
    },
  }
  await build({
    config: false,
    target: 'es2022',
    splitting: false,
    silent: true,
    removeNodeProtocol: false,
    loader: { '.css': 'text' },
    ...entry,
    esbuildPlugins: [...esbuildPlugins, listing],
  })
}
for (const [kind, paths] of Object.entries(inputs)) writeFileSync(NOTICES[kind], noticesOf(paths))
if (names.includes('main'))
  writeFileSync('dist/import.cjs', 'module.exports = (name) => import(name)\n')
if (names.includes('style')) writePage()
