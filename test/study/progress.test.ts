// Through the built package, which has the worker threads' script.

import { mkdirSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { evaluateFile } from '../../dist/node.js'
import type { FileOptions, Progress } from '../../src/node.js'
import { workspace } from '../support/cli.js'
import { makeSample } from '../support/shapes.js'
import { csvOf } from '../support/study.js'

const ROWS = 270_000
const { folder, write } = workspace()
const { labels, scores } = makeSample({ shape: '100 distinct values', rows: ROWS })
const id = Array.from(labels, (_, row) => row % 9000)
const path = write('rows.csv', csvOf({ label: labels, score: scores, rival: id, id }))
const tempDir = join(folder, 'spilled')
mkdirSync(tempDir)

const STUDIES: [FileOptions, Progress['stage'][]][] = [
  [{ score: ['score', 'rival'], ci: 'delong' }, ['reading', 'sweeping', 'pairing']],
  [{ ci: 'bootstrap', replicates: 4 }, ['resampling']],
  [{ by: 'id' }, ['grouping', 'listing']],
  [{ id: 'id' }, ['matching']],
]

describe.each([1, 2])('on %d threads', (threads) => {
  const limits = { threads, memory: '4M', tempDir }

  test.each(STUDIES)(
    'progress of %j tells of each stage in turn, and never runs backward',
    async (options, own) => {
      const told: Progress[] = []
      await evaluateFile(path, { ...options, ...limits, onProgress: (each) => told.push(each) })
      const turns = told.map(({ stage }) => stage).filter((stage, at, all) => stage !== all[at - 1])
      expect(turns).toEqual([...new Set(['reading', 'sweeping', ...own])])
      expect(told.filter(({ fraction = NaN }) => !(fraction >= 0 && fraction <= 1))).toEqual([])
      expect(told.filter(({ stage, rows }) => stage !== 'reading' && rows !== ROWS)).toEqual([])
      const backward = told.filter(
        ({ stage, fraction = 0 }, at) =>
          stage === told[at - 1]?.stage && fraction < Number(told[at - 1].fraction),
      )
      expect(backward).toEqual([])
    },
  )

  test.each(
    STUDIES.flatMap(([options, stages]) => stages.map((stage) => [stage, options] as const)),
  )('an abort while %s rejects with its reason, and nothing follows it', async (stage, options) => {
    const controller = new AbortController()
    const reason = new Error('No longer wanted.')
    const later: Progress[] = []
    function onProgress(progress: Progress): void {
      if (controller.signal.aborted) later.push(progress)
      else if (progress.stage === stage) controller.abort(reason)
    }
    await expect(
      evaluateFile(path, { ...options, ...limits, signal: controller.signal, onProgress }),
    ).rejects.toBe(reason)
    expect(later).toEqual([])
    expect(readdirSync(tempDir)).toEqual([])
  })
})
