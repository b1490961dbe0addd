// `npm start` evaluates the example, and `npm start -- FILE` the user's own file.
import { spawnSync } from 'node:child_process'
import { resolve } from 'node:path'

const EXAMPLE = ['examples/breast-cancer.csv', '--score', 'logistic', '--score', 'forest']

const given = process.argv.slice(2)
// npm moves to the package's folder, but a path is meant from where the user stands.
const [args, cwd] = given.length > 0 ? [given, process.env.INIT_CWD] : [EXAMPLE, '.']
const { status } = spawnSync(process.execPath, [resolve('dist/cli.cjs'), ...args], {
  cwd,
  stdio: 'inherit',
})
process.exitCode = status ?? 2
