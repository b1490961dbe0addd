import { execFileSync, spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { npyOf } from '../../src/api/stored-npy.js'
import { asciiBytes, zip } from '../../src/api/stored-zip.js'
import { type Api, backends, errorOf } from '../support/backends.js'
import { workspace } from '../support/cli.js'
import { noise } from '../support/noise.js'

const { write, report } = workspace()
const PYTHON = process.env.PYTHON ?? 'python3'
const hasNumpy = spawnSync(PYTHON, ['-c', 'import numpy']).status === 0

const labels = ['well', 'well', 'très ill', 'très ill', 'well', 'très ill']
const scores = Float32Array.of(0.1, 0.4, 0.35, 0.7, 0.2, 0.9)
const columns = { weights: [1, 2, 0.5, 1, 3, 1], by: ['a', '🦊 b', 'a', '🦊 b', null, 7] }
const positive = 'très ill'
const filled = (api: Api) => api.createAccumulator({ positive }).add(labels, scores, columns)

/** An archive with sound checksums, whatever it says. */
function archive(changes: object, classes = [0, 1], values = [1, 2]) {
  const flags = { float32: false, weighted: false, grouped: false }
  const usual = { format: 'rocsweep accumulator', version: 1, rows: 2, labels: ['0', '1'] }
  const text = asciiBytes(JSON.stringify({ ...usual, positive: null, ...flags, ...changes }))
  return zip([
    { name: 'rocsweep.npy', data: npyOf(text, `|S${text.length}`) },
    { name: 'label.npy', data: npyOf(Uint8Array.from(classes), '|u1', 2) },
    { name: 'score.npy', data: npyOf(Float64Array.from(values), '<f8', 2) },
  ])
}

describe.each(backends)('on $name', ({ api }) => {
  const open = (from) => api.createAccumulator({ from })
  const expected = () => api.evaluate(labels, scores, { ...columns, positive, threshold: 0.7 })

  test('labels, float32 scores, weights and groups come back', () => {
    const bytes = filled(api).toBytes()
    const unaligned = Buffer.concat([Buffer.of(0), bytes]).subarray(1)
    for (const from of [bytes.buffer, unaligned]) {
      const restored = open(from)
      if (from === unaligned) unaligned.fill(0)
      expect(restored.evaluate({ threshold: 0.7 })).toEqual(expected())
      expect(restored.toBytes()).toEqual(bytes)
      expect(() => restored.add(['odd'], [1], { weights: [1], by: ['a'] })).toThrow('third label')
    }
  })

  test('float64 scores keep every digit', () => {
    const saved = api.createAccumulator().add([false, true], [0.1, Infinity]).toBytes()
    expect([...open(saved).confusionCurve().thresholds]).toEqual([Infinity, 0.1])
    expect(open(saved).evaluate().positiveLabel).toBe('true')
  })

  test('an empty one stays empty, and keeps its positive class', () => {
    const restored = open(api.createAccumulator({ positive }).toBytes())
    expect(() => restored.rocAuc()).toThrow('no rows')
    expect(restored.add(labels, scores, columns).evaluate({ threshold: 0.7 })).toEqual(expected())
  })

  test('a file of version 1 opens', () => {
    const restored = open(readFileSync('test/fixtures/saved/version-1.npz'))
    expect(restored.evaluate({ threshold: 0.7 })).toEqual(expected())
  })

  test('positive may repeat the saved class, but not contradict it', () => {
    const named = filled(api).toBytes()
    const usual = api.createAccumulator().add([0, 1], [1, 2]).toBytes()
    const empty = api.createAccumulator({ positive }).toBytes()
    expect(api.createAccumulator({ from: named, positive }).rows).toBe(6)
    expect(api.createAccumulator({ from: usual, positive: true }).rocAuc()).toBe(1)
    for (const from of [named, usual, empty])
      expect(() => api.createAccumulator({ from, positive: 0 })).toThrow('was saved with')
  })

  test('a change to any byte is refused, and so is every cut', () => {
    const bytes = filled(api).toBytes()
    for (let at = 0; at < bytes.length; at++) {
      const flipped = bytes.slice()
      flipped[at] ^= 1 + Math.floor(255 * noise(at))
      const refusal = { name: 'RocsweepError', code: 'MALFORMED_FILE' }
      expect(errorOf(() => open(flipped))).toMatchObject(refusal)
      expect(() => open(bytes.subarray(0, at))).toThrow('cut short')
    }
    expect(() => open(Buffer.concat([bytes, bytes]))).toThrow('other data follows')
  })

  test('foreign, newer and inconsistent bytes each have their message', () => {
    expect(open(archive({})).rocAuc()).toBe(1)
    expect(() => open(Buffer.from('label,score\n'))).toThrow('not a saved accumulator')
    expect(() => open(archive({ format: 'other' }))).toThrow('not a saved accumulator')
    expect(() => open(archive({ version: 2 }))).toThrow('Upgrade rocsweep')
    expect(() => open(archive({ labels: 5 }))).toThrow('description')
    expect(() => open(archive({ rows: 3 }))).toThrow('wrong type or length')
    expect(() => open(archive({}, [0, 2]))).toThrow('do not fit its labels')
    expect(() => open(archive({}, [0, 1], [1, NaN]))).toThrow('NaN')
    expect(() => open('saved.npz')).toThrow('a Uint8Array')
  })

  test('a group that NumPy would shorten is refused', () => {
    const accumulator = api.createAccumulator().add([1], [1], { by: ['a\0'] })
    expect(() => accumulator.toBytes()).toThrow('NUL')
  })

  test('the command line gives the same figures', () => {
    const flags = ['--weight', 'weight', '--by', 'group', '--threshold', '0.7']
    const { models, groups } = report([write('saved.npz', filled(api).toBytes()), ...flags])
    const own = JSON.parse(api.toJson(expected()).replaceAll('"score":""', '"score":"score"'))
    expect(models[0]).toMatchObject({ rocAuc: own.rocAuc, operatingPoint: own.operatingPoint })
    // NumPy's text has no null.
    expect(groups).toMatchObject(own.groups.map((each) => ({ ...each, group: each.group ?? '' })))
    const plain = api.createAccumulator({ positive }).add(labels, scores)
    expect(report([write('plain', plain.toBytes())]).models[0].rocAuc).toBe(plain.rocAuc())
  })

  test.skipIf(!hasNumpy)('NumPy reads it', () => {
    const script = `import json, sys, numpy
saved = numpy.load(sys.argv[1])
columns = {name: saved[name].tolist() for name in saved.files[1:]}
print(json.dumps({**json.loads(saved['rocsweep'].item()), **columns}))`
    const path = write('python.npz', filled(api).toBytes())
    const read = JSON.parse(execFileSync(PYTHON, ['-c', script, path], { encoding: 'utf8' }))
    expect(read).toMatchObject({
      version: 1,
      positive,
      label: [0, 0, 1, 1, 0, 1],
      score: [...scores],
      weight: columns.weights,
      group: ['a', '🦊 b', 'a', '🦊 b', '', '7'],
    })
  })
})
