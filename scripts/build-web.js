// Builds dist/web/index.html: one file, with its styles, its script and its worker's script inside.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { build } from 'esbuild'

const packages = new Set()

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
  for (const path of Object.keys(metafile.inputs)) {
    const [folder] = /.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []
    if (folder) packages.add(folder)
  }
  return outputFiles[0].text
}

/** The licence of each library that the page holds a copy of. */
function notices() {
  const texts = [...packages].sort().map((folder) => {
    const { name, license } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'))
    const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each))
    return `${name} (${license})\n${file ? readFileSync(`${folder}/${file}`, 'utf8') : ''}`
  })
  return `<!--\n${texts.join('\n').replaceAll('--', '- -')}-->`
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
const page = readFileSync('src/web/index.html', 'utf8')
  .replace('<!-- STYLE -->', () => `<style>${style}</style>`)
  .replace('<!-- SCRIPT -->', () => `<script>${inert}</script>\n${notices()}`)
writeFileSync('dist/web/index.html', page)
