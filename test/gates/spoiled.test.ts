// A good model is stored as the baseline and then spoiled. Each gate that should notice must fail,
// and none may fail the same rows in another order.
import { describe, expect, test } from 'vitest'
import { evaluateFile, toJson } from '../../src/node.js'
import { workspace } from '../support/cli.js'
import { seededRandom, shuffled } from '../support/shapes.js'
import { csvOfRows } from '../support/study.js'

const { write } = workspace()
const SHOPS = ['north', 'south', 'east', 'west']
const CLASSES = ['fine', 'fraud', 'spam']

async function failing(stored, rows, options, gate) {
  const before = write('before.csv', csvOfRows(stored))
  const drift = options.predicted ? {} : { reference: before }
  const baseline = write('baseline.json', toJson(await evaluateFile(before, options)))
  const { gates } = await evaluateFile(write('now.csv', csvOfRows(rows)), {
    ...options,
    ...drift,
    baseline,
    gate,
  })
  return gate.filter((text) =>
    gates.some(({ metric, passed }) => !passed && metric === text.split(/[<>]/)[0]),
  )
}

describe.each([1, 2])('with seed %i', (seed) => {
  const random = seededRandom(seed)
  const pick = (list) => list[Math.floor(list.length * random())]
  const prevalence = seed % 2 ? 0.02 : 0.3
  const rows = Array.from({ length: 4000 }, (_, row) => {
    const label = +(random() < prevalence)
    const score = 0.55 * random() + 0.4 * label
    return { label, score, shop: SHOPS[row % 4], weight: 0.5 + random() }
  })
  const shop = pick(SHOPS)
  const inShop = (change) => rows.map((row) => (row.shop === shop ? change(row) : row))
  const rescored = (row) => ({ ...row, score: pick(rows).score })
  const gates = {
    auc: 'rocAuc>=baseline-1%',
    precision: 'averagePrecision>=baseline-10%',
    recall: 'recall>=baseline',
    fpr: 'fpr<=baseline',
    psi: 'drift.psi<=0.1',
    groupAuc: 'groups.*.rocAuc>=baseline',
    groupPrecision: 'groups.*.precision>=0.01',
    groupMcc: 'groups.*.mcc>=baseline',
    groupPsi: 'groups.*.drift.psi<=0.1',
  }
  const all = Object.values(gates)
  const options = { by: 'shop', weight: 'weight', threshold: 0.5, dropMissing: true }

  test('the same rows in another order pass every gate', async () => {
    expect(await failing(rows, shuffled(rows, random), options, all)).toEqual([])
  })

  test.each([
    ['shifted down', rows.map((row) => ({ ...row, score: row.score - 0.2 })), 'recall psi'],
    ['shifted up', rows.map((row) => ({ ...row, score: row.score + 0.2 })), 'fpr psi'],
    ['shuffled', rows.map(rescored), 'auc precision recall groupAuc groupMcc'],
    ['shuffled in one group', inShop(rescored), 'auc groupAuc groupMcc'],
    ['muted', rows.map((row) => ({ ...row, score: 0 })), 'auc recall psi groupPrecision'],
    [
      'muted in one group',
      inShop((row) => ({ ...row, score: row.score / 10 })),
      'recall groupPrecision groupMcc groupPsi',
    ],
    ['blank in one group', inShop((row) => ({ ...row, score: '' })), 'groupAuc groupPrecision'],
    ['short of a group', rows.filter((row) => row.shop !== shop), 'groupAuc groupPrecision'],
  ])('scores %s fail', async (_, spoiled, names) => {
    const expected = names.split(' ').map((name) => gates[name])
    expect(await failing(rows, spoiled, options, all)).toEqual(expect.arrayContaining(expected))
  })

  const classified = Array.from({ length: 600 }, () => {
    const label = pick(CLASSES)
    return { label, guess: random() < 0.9 ? label : pick(CLASSES) }
  })
  const lost = pick(CLASSES)
  const other = CLASSES.find((each) => each !== lost)
  const classGates = [`perClass.${lost}.recall>=baseline`, 'perClass.*.recall>=baseline']
  const failingClasses = (spoiled, gate = classGates) =>
    failing(classified, spoiled, { predicted: 'guess' }, gate)

  test('a class that is never predicted, or is gone, fails', async () => {
    const muted = classified.map((row) => (row.guess === lost ? { ...row, guess: other } : row))
    const gate = [...classGates, 'macro.precision>=baseline']
    expect(await failingClasses(muted, gate)).toEqual(gate)
    const gone = classified.filter((row) => row.label !== lost && row.guess !== lost)
    expect(await failingClasses(gone)).toEqual(classGates)
  })

  test('a new class that sorts first leaves the others with their own figures', async () => {
    const rows = [{ label: 'abuse', guess: 'abuse' }, ...classified]
    // Nothing can be said of the new class itself.
    expect(await failingClasses(rows)).toEqual(['perClass.*.recall>=baseline'])
  })
})
