// On the release build, which is what users run.

import asc from 'assemblyscript/asc'
import { expect, test } from 'vitest'
import csv from '../../build/release/csv.js'
import resample from '../../build/release/resample.js'
import sweep from '../../build/release/sweep.js'
import { instantiate } from '../../src/backend/wasm/instantiate.js'

const TOO_MANY = 2 ** 30

test.each([
  ['assignSlots', 'too many rows at assembly/sweep/partition.ts', sweep],
  ['findFields', 'the text is too long at assembly/csv/fields.ts', csv],
  ['resample', 'too many rows or replicates at assembly/resample/index.ts', resample],
])('%s aborts with its cause and place', (kernel, message, binary) => {
  expect(() => instantiate(binary)[kernel](TOO_MANY, 0, 0)).toThrow(
    new RegExp(`^abort: ${message}:\\d+:\\d+$`),
  )
})

test('so does a module that cannot start', async () => {
  let hex = ''
  const flags = '--config assembly/resample/asconfig.json --initialMemory 1 --outFile small.wasm'
  await asc.main(flags.split(' '), {
    writeFile(_, binary) {
      hex = Buffer.from(binary).toString('hex')
    },
  })
  expect(() => instantiate(hex)).toThrow('initialMemory is too small for the layout at')
})
