// Builds rocsweep/browser: one file that imports nothing, with its worker's script inside.
import { mkdirSync, writeFileSync } from 'node:fs'
import { bundle } from './bundle.js'
import { notice, noticesOf } from './notices.js'

// The worker also holds the libraries that the Node builds leave as dependencies.
const NOTICES = 'BROWSER-NOTICES.txt'
const banner = { js: notice.replace('NOTICES.txt', NOTICES) }

mkdirSync('dist', { recursive: true })
const worker = await bundle('src/hosts/browser/worker.ts')
writeFileSync(`dist/${NOTICES}`, noticesOf(worker.inputs))
for (const [format, path] of Object.entries({ esm: 'dist/browser.js', cjs: 'dist/browser.cjs' })) {
  const { text } = await bundle('src/browser.ts', { worker: worker.text, format, banner })
  writeFileSync(path, text)
}
