// Spilling and threads, through the built command line.
import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import {
  existsSync,
  linkSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  statSync,
} from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test, vi } from 'vitest'
import { evaluate } from '../../src/index.js'
import { CLI, workspace } from '../support/cli.js'
import { noise } from '../support/noise.js'

const { folder, write, run, report, refusal } = workspace()
const ROWS = 700_000
const onLinux = test.runIf(process.platform === 'linux')
const labels = Uint8Array.from({ length: ROWS }, (_, row) => +(noise(row + 0.5) < 0.3))
const weights = Float64Array.from(labels, (_, row) => (row % 7) / 10)

const SHAPES = {
  random: (row) => noise(row) + labels[row] / 3,
  sorted: (row) => row / ROWS,
  drifting: (row) => noise(row) - (row / 50_000) ** 2,
  'one value after a varied start': (row) => (row < 150_000 ? noise(row) : 0.25),
}

function csvOf(scoreOf, note = (row) => row) {
  const lines = Array.from(
    labels,
    (label, row) => `${note(row)},${label},${scoreOf(row)},${weights[row]}`,
  )
  return `note,label,score,w\n${lines.join('\n')}\n`
}

function expectSame(found, expected) {
  expect(found.operatingPoint).toEqual(expected.operatingPoint)
  for (const name of ['rocAuc', 'averagePrecision', 'prAuc', 'ks'])
    expect(found[name]).toBeCloseTo(expected[name], 13)
}

function emptyFolder(name) {
  mkdirSync(join(folder, name))
  return join(folder, name)
}

const RANDOM_CSV = csvOf(SHAPES.random)
const random = write('random.csv', RANDOM_CSV)

describe.each(Object.entries(SHAPES))('%s scores', (_, scoreOf) => {
  const scores = Float64Array.from(labels, (_, row) => scoreOf(row))
  const csv = scoreOf === SHAPES.random ? RANDOM_CSV : csvOf(scoreOf)

  test.each([
    ['--memory 64K --threads 1 --backend js', undefined],
    ...(scoreOf === SHAPES.drifting ? [['--memory 4M --threads 2', undefined]] : []),
    ['--memory 4M --threads 2 --weight w', weights],
  ])('give the in-memory answer from a pipe with %s', (flags, rowWeights) => {
    const [model] = report(['-', '--threshold', '0.25', ...flags.split(' ')], csv).models
    const expected = evaluate(labels, scores, { threshold: 0.25, weights: rowWeights })
    expectSame(model, expected)
    if (!rowWeights) expect(model.rocAuc).toBe(expected.rocAuc)
  })
})

test('curves that threads print from spilled rows equal those that JavaScript prints alone', () => {
  const path = write(
    'rounded.csv',
    csvOf((row) => SHAPES.drifting(row).toFixed(2)),
  )
  report([path, '--curves', 'held', '--threads', '1', '--backend', 'js'])
  report([path, '--curves', 'spilled', '--memory', '1M', '--threads', '2'])
  expect(readdirSync(join(folder, 'spilled'))).toEqual([
    'confusion.csv',
    'det.csv',
    'gain.csv',
    'pr.csv',
    'roc.csv',
  ])
  for (const name of readdirSync(join(folder, 'held'))) {
    expect(readFileSync(join(folder, 'spilled', name), 'utf8')).toBe(
      readFileSync(join(folder, 'held', name), 'utf8'),
    )
  }
})

test('neither results nor line numbers depend on the number of threads', () => {
  const text = csvOf(SHAPES.random, (row) => (row % 3 ? row : '"two\n0,1,0.5,""lines"""'))
  const good = write('quoted.csv', text)
  const lines = text.split('\n').length
  const bad = write('bad.csv', `${text}x,1,oops,1\n${'x,7,0.5,1\n'.repeat(300_000)}`)
  const expected = report([random, '--threads', '1'])
  for (const threads of ['1', '2', '5']) {
    expect(report([good, '--threads', threads])).toEqual(expected)
    expect(refusal([bad, '--threads', threads])).toContain(`line ${lines}, column "score"`)
  }
})

test.each([
  ['exits', 'process.exit(3)'],
  ['throws', 'throw new Error("no more")'],
])('a worker that %s is an error', (name, death) => {
  const script = `const { parentPort } = require('node:worker_threads')
    let asked = 0
    if (parentPort) {
      const { on } = parentPort
      parentPort.on = (event, listener) => on.call(parentPort, event, (request) => { if (++asked === 2) { ${death} } listener(request) })
    }`
  const args = [
    '--require',
    write(`${name}.cjs`, script),
    CLI,
    // Enough work that the worker has started before it is done.
    ...[1, 2, 3, 4, 5, 6].map((copy) => write(`copy-${copy}.csv`, readFileSync(random))),
    '--threads',
    '2',
  ]
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8' })
  expect({ status, stdout }).toEqual({ status: 2, stdout: '' })
  expect(stderr).toMatch(/^rocsweep: A worker thread stopped before it was done .*\n$/)
})

/** A limit on file size makes writes fail as they do on a full disk. */
function runOnSmallDisk(args) {
  const script = 'trap "" XFSZ; ulimit -f 200; exec "$@"'
  return spawnSync('sh', ['-c', script, 'sh', process.execPath, CLI, ...args], {
    cwd: folder,
    encoding: 'utf8',
  })
}

onLinux('a full disk is a clear error, and leaves nothing behind', () => {
  const temporary = emptyFolder('full')
  const { status, stdout, stderr } = runOnSmallDisk([
    random,
    '--memory',
    '1M',
    '--temp-dir',
    temporary,
  ])
  expect({ status, stdout }).toEqual({ status: 2, stdout: '' })
  expect(stderr).toMatch(
    /^rocsweep: Cannot write temporary data to .*: the disk is full.*--temp-dir.*\n$/,
  )
  expect(readdirSync(temporary)).toEqual([])
})

onLinux('an output that cannot be finished leaves the old one as it was', () => {
  write('kept/roc.csv', 'old')
  expect(runOnSmallDisk([random, '--curves', 'kept']).stderr).toContain('the disk is full')
  expect(readdirSync(join(folder, 'kept'))).toEqual(['roc.csv'])
  expect(readFileSync(join(folder, 'kept/roc.csv'), 'utf8')).toBe('old')
})

describe.each(['SIGINT', 'SIGTERM'])('%s', (signal) => {
  const patiently = { timeout: 60_000, interval: 5 }

  onLinux('leaves no spill file, and until then the file is private', async () => {
    const temporary = emptyFolder(`spill-${signal}`)
    const child = spawn(process.execPath, [CLI, '-', '--memory', '1M', '--temp-dir', temporary])
    child.stdin.on('error', () => {}).write(readFileSync(random))
    await vi.waitFor(() => {
      const open = readdirSync(`/proc/${child.pid}/fd`).map(
        (file) => `/proc/${child.pid}/fd/${file}`,
      )
      const spill = open.find((file) => readlinkSync(file).startsWith(temporary))
      expect(statSync(spill).mode & 0o777).toBe(0o600)
      expect(statSync(spill).size).toBeGreaterThan(0)
    }, patiently)
    child.kill(signal)
    expect(await once(child, 'exit')).toEqual([null, signal])
    expect(readdirSync(temporary)).toEqual([])
  })

  onLinux('leaves no half-written output', async () => {
    const curves = emptyFolder(`curves-${signal}`)
    const child = spawn(process.execPath, [CLI, random, '--curves', curves])
    await vi.waitFor(() => expect(readdirSync(curves).join()).toContain('.csv'), patiently)
    child.kill(signal)
    expect(await once(child, 'exit')).toEqual([null, signal])
    expect(readdirSync(curves)).toEqual([])
  })
})

test('an output never overwrites an input, under any name', () => {
  const input = write('own/scores.csv', 'label,score\n0,0.1\n1,0.9\n')
  linkSync(input, join(folder, 'own/pr.csv'))
  expect(refusal([input, '--curves', 'own'])).toContain('would overwrite an input')
  expect(existsSync(join(folder, 'own/roc.csv'))).toBe(false)
})

test('bad sizes and folders are refused', () => {
  expect(refusal([random, '--memory', 'lots'])).toContain('--memory must be a size')
  expect(refusal([random, '--temp-dir', 'absent'])).toContain(
    'Cannot use the temporary folder absent',
  )
  expect(run([random, '--threads', '0']).stderr).toContain('--threads must be a whole number')
})
