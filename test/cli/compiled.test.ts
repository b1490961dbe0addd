// The command line starts from a cache of compiled code, which must never change what it does.

import { spawnSync } from 'node:child_process'
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { beforeAll, describe, expect, test } from 'vitest'
import { workspace } from '../support/cli.js'

const { folder, write, run } = workspace()
const args = [write('rows.csv', 'label,score\n0,0.1\n0,0.4\n1,0.35\n1,0.8\n'), '--json']

function install(name: string) {
  const dist = join(folder, name, 'dist')
  cpSync('package.json', join(folder, name, 'package.json'))
  for (const file of ['cli.cjs', 'main.cjs', 'worker.cjs', 'import.cjs'])
    cpSync(join('dist', file), join(dist, file))
  return {
    main: join(dist, 'main.cjs'),
    caches: () =>
      readdirSync(dist).flatMap((file) => (file.includes('.cache') ? join(dist, file) : [])),
    start() {
      const { status, stdout, stderr } = spawnSync(
        process.execPath,
        [join(dist, 'cli.cjs'), ...args],
        { encoding: 'utf8' },
      )
      return { status, stdout, stderr }
    },
  }
}

describe('a run gives the same', () => {
  const { caches, start } = install('damaged')
  let [expected, cache, bytes] = [{}, '', Buffer.alloc(0)]

  beforeAll(() => {
    expected = start()
    expect(caches()).toHaveLength(1)
    cache = caches()[0]
    bytes = readFileSync(cache)
  })

  test('without its cache', () => {
    expect(expected).toEqual({ status: 0, stdout: run(args).stdout, stderr: '' })
  })

  test.each([
    ['its cache', () => bytes],
    ['a cache of garbage', () => 'not compiled code'.repeat(99)],
  ])('with %s', (_, contentOf) => {
    writeFileSync(cache, contentOf())
    expect(start()).toEqual(expected)
  })
})

test('a script that changes, but keeps its length, does not run from the old cache', () => {
  const { main, start } = install('changed')
  expect(start().stdout).toContain('"rocAuc"')
  writeFileSync(main, readFileSync(main, 'utf8').replaceAll('rocAuc', 'rocAUC'))
  expect(start().stdout).toContain('"rocAUC"')
})
