// --figures, and the tables of a validation study.
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { expect, test } from 'vitest'
import { workspace } from '../support/cli.js'

const { folder, write, run, report, refusal } = workspace()
const STUDY = [resolve('examples/breast-cancer.csv'), '--score', 'logistic', '--score', 'forest']
const read = (path: string) => readFileSync(join(folder, path), 'utf8')

test('each plot is a file that stands alone, and reads in grey', () => {
  const { models } = report([...STUDY, '--ci', 'delong', '--figures', 'plain'])
  const names = readdirSync(join(folder, 'plain'))
  expect(names).toEqual(
    ['calibration', 'gain', 'precision-recall', 'roc-log', 'roc', 'scores-1', 'scores-2'].map(
      (id) => `${id}.svg`,
    ),
  )
  for (const name of names) {
    expect(read(`plain/${name}`)).not.toMatch(/var\(|currentColor|<style/)
    expect(read(`plain/${name}`)).toMatch(/<rect[^>]*fill="white"/)
  }
  const roc = read('plain/roc.svg')
  for (const text of ['ROC curve', 'Sensitivity', '1 - specificity'])
    expect(roc).toContain(`>${text}</text>`)
  for (const { score, rocAuc, rocAucInterval } of models) {
    const [auc, lower, upper] = [rocAuc, rocAucInterval.lower, rocAucInterval.upper].map((value) =>
      value.toFixed(3),
    )
    expect(roc).toContain(`>${score}: AUC ${auc} (95% CI ${lower} to ${upper})<`)
  }
  const dashesOf = (colour: string) =>
    roc
      .match(new RegExp(`<(g|line) [^>]*stroke="${colour}"[^>]*>`, 'g'))
      ?.map((tag) => /dasharray="(.*?)"/.exec(tag)?.[1])
  expect(dashesOf('#0072b2')).toEqual(['none', 'none'])
  expect(dashesOf('#d55e00')).toEqual(['9 4', '9 4'])
})

test('no figure is written if one cannot be', () => {
  write('blocked/gain.svg/kept', '')
  expect(refusal([...STUDY, '--figures', 'blocked'])).toMatch(/gain.svg is a folder/)
  expect(readdirSync(join(folder, 'blocked'))).toEqual(['gain.svg'])
})

test('with nothing to draw, the option is refused', () => {
  const scores = write('scores.csv', 'score\n0.1\n0.5\n0.9\n')
  expect(refusal([scores, '--reference', scores, '--figures', 'none'])).toMatch(/nothing to draw/)
  expect(existsSync(join(folder, 'none'))).toBe(false)
})

test('a score that flags from below is worded so', () => {
  const low = write('low.csv', 'label,a\n1,10\n1,20\n0,30\n1,40\n0,50\n0,60\n')
  const flags = ['--score', 'a', '--lower-is-positive', 'a', '--threshold', '20', '--deciles']
  const { stdout } = run([low, ...flags, '--html', 'low.html'])
  expect(stdout).toMatch(/Flag scores up to +20\n/)
  expect(stdout).toMatch(/Deciles of a +Scores up to/)
  expect(stdout).not.toMatch(/scores from/i)
  expect(read('low.html')).toMatch(/scores the positive lower.*scores 20 or less/s)
})

test('likelihood ratios have their intervals, and the method is named', () => {
  const flags = [...STUDY, '--ci', 'delong']
  const { positiveLikelihoodRatio: ratio, intervals } = report(flags).models[0].operatingPoint
  const { lower, upper } = intervals.positiveLikelihoodRatio
  const { stdout } = run([...flags, '--metrics', 'all'])
  expect(stdout).toContain(`${ratio.toFixed(4)} (${lower.toFixed(4)} to ${upper.toFixed(4)})`)
  expect(stdout).toContain('The likelihood ratios have MOVER intervals.')
})

test("a study's tables and plots show what its report holds", () => {
  const flags = [
    ...STUDY,
    ...'--calibration --net-benefit 0.1,0.3 --max-fpr 0.2 --best youden'.split(' '),
    ...'--ci bootstrap --replicates 200'.split(' '),
  ]
  const [model] = report(flags).models
  const { stdout } = run([...flags, '--figures', 'study', '--html', 'study.html'])
  const lines = stdout.split('\n')
  expect(Math.max(...lines.map(({ length }) => length))).toBeLessThanOrEqual(100)
  const cells = (name: string) =>
    lines.filter((line) => line.startsWith(`${name}  `)).map((line) => line.split(/ {2,}/)[1])
  const ranged = (value: number, { lower, upper }: Record<string, number>) =>
    `${value.toFixed(4)} (${lower.toFixed(4)} to ${upper.toFixed(4)})`
  const { operatingPoint: point, choice, calibration, partialAuc, netBenefit } = model
  for (const [name, key] of [
    ['Recall', 'recall'],
    ['Specificity', 'specificity'],
  ]) {
    // A third row of that name is the difference between the models.
    expect(cells(name).slice(0, 2)).toEqual(
      [choice, point].map(({ intervals }) => ranged(point[key], intervals[key])),
    )
  }
  expect(cells('Slope')).toEqual([ranged(calibration.slope, calibration.intervals.slope)])
  expect(cells('Partial AUC, raw')).toEqual([ranged(partialAuc.raw, partialAuc.interval)])
  expect(cells('At a risk of 0.3')).toEqual([netBenefit[1].netBenefit.toFixed(4)])
  expect(read('study.html')).toMatch(/anew in each replicate\. With the threshold held fixed/)
  expect(read('study/decision-curve.svg')).toMatch(/>treat all<.*>treat none</s)
  expect(read('study/roc.svg').match(/fill-opacity="0.15"/g)).toHaveLength(2)
  expect(read('study/calibration.svg')).toContain('Bars are intervals')
})

const linesOf = (count: number, line: (row: number) => string) =>
  Array.from({ length: count }, (_, row) => `${line(row)}\n`).join('')

test('long names that start alike can be told apart, as groups and as classes', () => {
  const sides = ['East', 'West', 'Central']
  const name = (row: number) => `North America Enterprise ${sides[row % 3]}`
  const rows = linesOf(60, (row) => `${row % 2},${row / 60},${name(row)},${name(row >> 1)}`)
  const file = write('regions.csv', `label,score,region,guess\n${rows}`)
  report([file, '--by', 'region', '--figures', 'groups'])
  report([file, '--label', 'region', '--predicted', 'guess', '--figures', 'classes'])
  for (const plot of ['groups/segments.svg', 'classes/confusion.svg'])
    for (const side of sides) expect(read(plot)).toMatch(new RegExp(`>North[^<]*${side.slice(-4)}`))
})

test('a cost axis counts in billions, and not in G', () => {
  const rows = linesOf(20, (row) => `${row % 2},${row / 20}`)
  const costs = ['--cost-fp', '1e8', '--cost-fn', '2e8']
  report([write('dear.csv', `label,score\n${rows}`), ...costs, '--figures', 'dear'])
  expect(read('dear/cost.svg')).toMatch(/>500M<.*>1.5B</s)
})

test('days with no rows break the line over time, and are dots in the text', () => {
  const days = ['02-26', '02-27', '03-02', '03-03']
  const rows = linesOf(40, (row) => `${(row >> 2) % 2},${row / 40},2026-${days[row % 4]}`)
  const flags = [write('days.csv', `label,score,ts\n${rows}`), '--by', 'ts:day']
  report([...flags, '--figures', 'days'])
  expect(read('days/periods-roc-auc.svg')).toMatch(/ d="M[\d.,]+L[\d.,]+M[\d.,]+L[\d.,]+"/)
  expect(run(flags).stdout).toMatch(/[▁-█]{6}·{6}[▁-█]{6}/)
})
