import { mkdirSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { workspace } from '../support/cli.js'

const { folder, write, report, refusal } = workspace()

function link(path, target) {
  mkdirSync(dirname(join(folder, path)), { recursive: true })
  symlinkSync(join(folder, target), join(folder, path))
}

write('out/a.csv', 'label,score\n0,0.1\n1,0.9\n')
write('out/b.csv', 'label,score\n1,0.2\n0,0.8\n')
link('latest', 'out')
link('latest.csv', 'out/a.csv')

test.each([
  'out out/a.csv',
  'out/b.csv out',
  'out out/',
  'out latest',
  'latest.csv out',
  'out/a.csv out/b.csv out/../out/a.csv',
])('%s reads each file once', (paths) => {
  expect(report(paths.split(' '))).toMatchObject({ rows: 4, models: [{ rocAuc: 0.75 }] })
})

test('labels pair with the first mention of each file', () => {
  write('truth.csv', 'truth\n0\n1\n0\n1\n')
  const { models } = report('out/b.csv out --labels truth.csv --label truth'.split(' '))
  expect(models[0].rocAuc).toBe(1)
})

test('a copy is a file of its own', () => {
  write('copy.csv', 'label,score\n0,0.1\n1,0.9\n')
  expect(report(['out/a.csv', 'copy.csv']).rows).toBe(4)
})

test('links to one file count in each partition', () => {
  for (const day of [1, 2]) link(`cached/day=${day}/part.csv`, 'out/a.csv')
  expect(report(['cached', 'cached/day=1', 'out/a.csv']).rows).toBe(4)
})

test('a threshold that is chosen through a link to an evaluated file gets a warning', () => {
  expect(report('out --choose-on latest.csv --best f1'.split(' ')).warnings).toContainEqual(
    expect.stringContaining('which is also evaluated'),
  )
})

test('standard input cannot be named twice', () => {
  expect(refusal(['-', '-'])).toMatch('only once')
})
