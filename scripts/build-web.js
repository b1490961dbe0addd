// Builds dist/web/index.html: one file, with its styles, its script and its worker's script inside.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { build } from 'esbuild'
import { noticesOf } from './notices.js'

const inputs = []

async function bundle(entry, options) {
  const { outputFiles, metafile } = await build({
    entryPoints: [entry],
    bundle: true,
    minify: true,
    write: false,
    metafile: true,
    target: 'es2022',
    legalComments: 'none',
    ...options,
  })
  inputs.push(...Object.keys(metafile.inputs))
  return outputFiles[0].text
}

mkdirSync('dist/web', { recursive: true })
writeFileSync('build/worker.txt', await bundle('src/web/worker/main.ts'))
const script = await bundle('src/web/page/main.ts', {
  alias: { '#worker-script': './build/worker.txt' },
  loader: { '.css': 'text', '.csv': 'text' },
})
const style = await bundle('src/web/page.css')

// esbuild escapes a closing script tag, but this too would change how HTML reads the script.
const inert = script.replaceAll('<!--', '\\x3c!--')
const notices = `<!--\n${noticesOf(inputs).replaceAll('--', '- -')}-->`
const page = readFileSync('src/web/index.html', 'utf8')
  .replace('<!-- STYLE -->', () => `<style>${style}</style>`)
  .replace('<!-- SCRIPT -->', () => `<script>${inert}</script>\n${notices}`)
writeFileSync('dist/web/index.html', page)
