// Installs and builds whatever is missing or out of date, so that one command works on a fresh clone.
import { execSync } from 'node:child_process'
import { existsSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

const INSTALLED = 'node_modules/.package-lock.json'
const BUILT = 'build/complete'
const SOURCES = [
  'assembly',
  'src',
  'scripts',
  'examples/breast-cancer.csv',
  'package.json',
  'asconfig.json',
]

function changedAt(path) {
  if (!existsSync(path)) return 0
  const status = statSync(path)
  const inside = status.isDirectory()
    ? readdirSync(path).map((name) => changedAt(join(path, name)))
    : []
  return Math.max(status.mtimeMs, ...inside)
}

// Standard output is kept clear for the report.
const run = (command) => execSync(command, { stdio: ['ignore', 2, 2] })

// npm runs `prepare` in the middle of an install, which must not start another.
const isInstalling =
  process.env.npm_lifecycle_event === 'prepare' && existsSync('node_modules/tsup')
if (!isInstalling && changedAt(INSTALLED) < changedAt('package-lock.json')) {
  run('npm ci --include=dev --ignore-scripts --no-audit --no-fund --dry-run=false --global=false')
}
if (!existsSync('dist/cli.cjs') || changedAt(BUILT) < Math.max(...SOURCES.map(changedAt))) {
  console.error('Building rocsweep...')
  rmSync('dist', { recursive: true, force: true })
  run('npm run --silent build')
  writeFileSync(BUILT, '')
}
