// Builds dist/web/index.html: one file, with its styles, its script and its worker's script inside.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { bundle } from './bundle.js'
import { noticesOf } from './notices.js'

mkdirSync('dist/web', { recursive: true })
const worker = await bundle('src/web/worker/main.ts')
const script = await bundle('src/web/page/main.ts', {
  worker: worker.text,
  loader: { '.css': 'text', '.csv': 'text' },
})
const style = await bundle('src/web/page.css')
const inputs = [worker, script, style].flatMap((each) => each.inputs)

// esbuild escapes a closing script tag, but this too would change how HTML reads the script.
const inert = script.text.replaceAll('<!--', '\\x3c!--')
const notices = `<!--\n${noticesOf(inputs).replaceAll('--', '- -')}-->`
const page = readFileSync('src/web/index.html', 'utf8')
  .replace('<!-- STYLE -->', () => `<style>${style.text}</style>`)
  .replace('<!-- SCRIPT -->', () => `<script>${inert}</script>\n${notices}`)
writeFileSync('dist/web/index.html', page)
