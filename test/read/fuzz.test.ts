// Seeded, so that a failure can be repeated. FUZZ_SEED and FUZZ_ROUNDS explore further.

import { gzipSync } from 'node:zlib'
import { zipSync } from 'fflate'
import { expect, test } from 'vitest'
import type { Syntax } from '../../src/backend/scanner.js'
import { loadDelimited } from '../../src/read/delimited/batch.js'
import { chunksOf } from '../../src/read/delimited/chunks.js'
import { Refusal } from '../../src/read/faults.js'
import { type Json, parseJson } from '../../src/read/json/parse.js'
import type { Batch } from '../../src/read/table.js'
import { bytesOf, contextOf, pipeOf, readColumns } from '../support/tables.js'

const SEED = Number(process.env.FUZZ_SEED ?? 1)
const ROUNDS = Number(process.env.FUZZ_ROUNDS ?? 150)
const TELLING = bytesOf(',,;\t  ""\\\r\n\n#.0159-e%[]{}:')

const CSV =
  'note,label,score\r\n"a,""b""\nc",0,0.1\r\n5" disk,"0","4e-1"\n\n# end\n,1, 35%\nx,1,-.8'
const JSON_TEXT = '{"label":[0,true,"a\\"\\u00e9"], "score":[-1.5e-3,null,10],"more":{"a":[]}}'
const SAMPLES = [
  CSV,
  'Title\n"";"label";"score"\n"1";0;0,1\n"2";1;1e-04\n"3";1;0,12345678901234567890\n',
  '# label score\n 0   0.1\n 1\t0.25 \r\n "0" 3\n',
  'label,score\n0,"0,5",\n1,"1,25",\n0,7,\n',
  'note\tlabel\tscore\n"a\\"\tb"\t0\t0.5\n"\\\\"\t1\tinf\n',
  '{"label":0,"score":0.1}\n{"label":12345678901234567890,"score":NaN}\r\n{"score":1e3}\n',
  JSON_TEXT,
]

/** Whole numbers below a bound, from the Park-Miller generator. */
function randomFrom(seed: number): (bound: number) => number {
  let state = seed
  return (bound) => {
    state = (state * 48271) % 0x7fffffff
    return state % bound
  }
}

function* mutations(sample: string | Uint8Array, rounds = ROUNDS): Generator<Uint8Array> {
  const random = randomFrom(SEED + sample.length)
  for (let round = 0; round < rounds; round++) {
    const bytes = [...bytesOf(sample)]
    for (let changes = 1 + random(3); changes > 0; changes--) {
      const byte = random(5) === 0 ? random(256) : TELLING[random(TELLING.length)]
      bytes.splice(random(bytes.length), random(2), ...(random(4) === 0 ? [] : [byte]))
    }
    yield Uint8Array.from(random(5) === 0 ? bytes.slice(0, random(bytes.length)) : bytes)
  }
}

const shown = (bytes: Uint8Array) => JSON.stringify(Buffer.from(bytes).toString('latin1'))

test.each(SAMPLES)('the scanners agree on mutations of %j', async (sample) => {
  for (const bytes of mutations(sample)) {
    const wasm = await readColumns(bytes, { backend: 'wasm' })
    expect(await readColumns(bytes, { backend: 'js', step: 7 }), shown(bytes)).toEqual(wasm)
  }
})

function lastCells(batch: Batch): string[] {
  const { codes, values } = batch.texts({ index: 2 })
  return Array.from(codes, (code) => values[code] ?? '')
}

/** The last column's cells and their lines, then the line of any fault. */
async function inChunks(bytes: Uint8Array, syntax: Syntax, backend: 'wasm' | 'js', size: number) {
  const context = contextOf({ backend })
  // Chunks grow into a buffer for the longest record, which is slow to make anew each time.
  const allocate = (length: number) => new Uint8Array(Math.min(length, 1024))
  const found: string[] = []
  let line = 1
  for await (const chunk of chunksOf(pipeOf(bytes), syntax, { ...context, allocate }, size)) {
    const text = chunk.text as Uint8Array
    const batch = loadDelimited(
      { format: 'delimited', text, syntax, columns: 3 },
      context.scanner(),
    )
    found.push(...lastCells(batch).map((cell, row) => `${line + batch.offsetOf(row)}: ${cell}`))
    if (batch.fault)
      return [...found, `${line + batch.offsetOf(batch.rows)}: ${batch.fault.message}`]
    line += batch.span
    chunk.release()
  }
  return found
}

test.each([',', ' '])(
  'where chunks are cut changes nothing, with %j between fields',
  async (delimiter) => {
    const syntax = { delimiter: delimiter.charCodeAt(0), point: 0x2e, backslashEscapes: false }
    const sample = CSV.replaceAll(' ', '').replaceAll(',', delimiter).replace('\n 1', '\ny 1')
    for (const bytes of mutations(sample, ROUNDS / 3)) {
      // After a fault, escapes are judged again for each chunk.
      if (shown(bytes).includes('\\\\\\"')) continue
      const whole = await inChunks(bytes, syntax, 'js', 1000)
      for (let size = 1; size <= bytes.length + 1; size++) {
        expect(await inChunks(bytes, syntax, 'wasm', size), `${size} ${shown(bytes)}`).toEqual(
          whole,
        )
      }
    }
  },
)

function plain(value: Json): unknown {
  if (value instanceof Map)
    return Object.fromEntries([...value].map(([key, each]) => [key, plain(each)]))
  return Array.isArray(value) ? value.map(plain) : value
}

function outcomeOf(parse: () => unknown, refusal: typeof Refusal | typeof SyntaxError): unknown {
  try {
    return { value: parse() }
  } catch (error) {
    if (error instanceof refusal) return 'refused'
    throw error
  }
}

test('the JSON parser agrees with JSON.parse', () => {
  for (const bytes of mutations(JSON_TEXT, 10 * ROUNDS)) {
    const text = new TextDecoder().decode(bytes)
    const expected = outcomeOf(() => JSON.parse(text), SyntaxError)
    expect(
      outcomeOf(() => plain(parseJson(text)), Refusal),
      text,
    ).toEqual(expected)
  }
})

test.each([
  ['gzip', gzipSync(CSV)],
  ['zip', zipSync({ 'a.csv': [bytesOf(CSV), { mtime: '2020-01-01' }] })],
  ['stored zip', zipSync({ 'a.csv': [bytesOf(CSV), { mtime: '2020-01-01', level: 0 }] })],
])('a damaged %s gives the right rows or none', async (_, archive) => {
  const intact = await readColumns(archive)
  expect(intact.scores).toEqual([0.1, 0.4, 0.35, -0.8])
  const truncations = Array.from(archive, (_, length) => archive.subarray(0, length))
  for (const bytes of [...mutations(archive), ...truncations]) {
    const { scores } = await readColumns(bytes)
    expect([undefined, intact.scores], shown(bytes)).toContainEqual(scores)
  }
})
