// `npm start` evaluates the example, and `npm start -- FILE` the user's own file.
import { spawnSync } from 'node:child_process'
import { resolve } from 'node:path'

const CLI = resolve('dist/cli.cjs')
const EXAMPLE = ['examples/breast-cancer.csv', '--score', 'logistic', '--score', 'forest']

/** Without `--`, npm keeps flags for itself, and a lost `--weight=w` would change the figures. */
function flagsTakenByNpm() {
  const { stdout } = spawnSync(process.execPath, [CLI, '--help'], { encoding: 'utf8' })
  const flags = stdout.match(/(?<=^ {2}--)[a-z-]+/gm) ?? []
  return flags.filter((flag) => `npm_config_${flag.replaceAll('-', '_')}` in process.env)
}

const [taken] = flagsTakenByNpm()
if (taken) {
  console.error(`npm kept --${taken} for itself. Put -- first: npm start -- FILE --${taken} ...`)
  process.exit(2)
}

const given = process.argv.slice(2)
// npm moves to the package's folder, but a path is meant from where the user stands.
const [args, cwd] = given.length > 0 ? [given, process.env.INIT_CWD] : [EXAMPLE, '.']
const { status } = spawnSync(process.execPath, [CLI, ...args], { cwd, stdio: 'inherit' })
process.exitCode = status ?? 2
