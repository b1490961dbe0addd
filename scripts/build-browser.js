// Builds rocsweep/browser: one file that imports nothing, with its worker's script inside.
import { mkdirSync, writeFileSync } from 'node:fs'
import { bundle } from './bundle.js'
import { notice } from './notices.js'

mkdirSync('dist', { recursive: true })
const { text: worker } = await bundle('src/hosts/browser/worker.ts')
for (const [format, path] of Object.entries({ esm: 'dist/browser.js', cjs: 'dist/browser.cjs' })) {
  const { text } = await bundle('src/browser.ts', { worker, format, banner: { js: notice } })
  writeFileSync(path, text)
}
