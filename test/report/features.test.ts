import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import * as Plot from '@observablehq/plot'
import { parseHTML } from 'linkedom'
import { describe, expect, test } from 'vitest'
import { plots } from '../../dist/plot.js'
import type {
  CategoricalFeature,
  FeatureFinding,
  FeatureReport,
  NumericFeature,
} from '../../src/analyses/features/report.js'
import { evaluate, evaluateMulticlass } from '../../src/index.js'
import { quantity } from '../../src/report/format.js'
import { renderHtml } from '../../src/report/html/render.js'
import { widthOf } from '../../src/report/names.js'
import type { FeaturesOnlyFindings, MulticlassFindings } from '../../src/report/report.js'
import { PLAIN } from '../../src/report/text/layout.js'
import { renderText } from '../../src/report/text/render.js'
import { workspace } from '../support/cli.js'

const numeric = (column: string, more: Partial<NumericFeature> = {}): NumericFeature => ({
  column,
  kind: 'numeric',
  missing: 0,
  distinct: 900,
  mean: 12.345,
  standardDeviation: 4,
  quantiles: { min: 0, p1: 1, p5: 2, p25: 8, median: 11, p75: 15, p95: 30, p99: 39, max: 40 },
  histogram: Array.from({ length: 40 }, (_, bin) => (bin < 4 ? 200 : bin >= 36 ? 50 : 0)),
  edges: Array.from({ length: 41 }, (_, edge) => edge),
  outliers: 7,
  ...more,
})

const categorical = (column: string, levels = ['web', 'app']): CategoricalFeature => ({
  column,
  kind: 'categorical',
  missing: 0,
  levels: levels.length,
  commonest: levels.map((level, at) => ({ level, rows: 600 - 200 * at, positiveRate: at / 4 })),
  rareLevels: [],
  rare: { levels: 0, rows: 0 },
})

const finding = (column: string, serious: boolean): FeatureFinding => ({
  kind: serious ? 'leak' : 'heavyTail',
  serious,
  columns: [column],
  problem: `${column} ${serious ? 'gives the label away' : 'has a heavy tail'}.`,
  remedy: serious ? 'Leave it out.' : 'Take its logarithm.',
})

function findingsOf(
  given: Partial<FeatureReport> & Pick<FeatureReport, 'features'>,
): FeaturesOnlyFindings {
  const { featureFindings = [], features } = given
  return {
    input: 'rows.csv',
    assumptions: {},
    hasNoScores: true,
    report: {
      rows: 1000,
      dropped: 0,
      backend: 'js',
      models: [],
      warnings: [...featureFindings.map((each) => `${each.problem} ${each.remedy}`), 'Another.'],
      featureFindings,
      correlations: [],
      missingPatterns: [{ columns: [], rows: 1000 }],
      duplicates: { columns: features.map(({ column }) => column), repeated: 0 },
      ...given,
    },
  }
}

const htmlOf = (findings: FeaturesOnlyFindings | MulticlassFindings) =>
  renderHtml(findings, { Plot, document: parseHTML('<!doctype html><html></html>').document })
const pageOf = (findings: FeaturesOnlyFindings | MulticlassFindings) =>
  parseHTML(htmlOf(findings)).document

const SMALL = findingsOf({
  features: [
    numeric('amount', {
      missing: 50,
      missingRate: { positive: 0.4, negative: 0.02 },
      rocAuc: 0.61,
      drift: { psi: 0.3, missingRate: 0.01 },
    }),
    numeric('refund', { rocAuc: 0.999 }),
    categorical('channel'),
  ],
  featureFindings: [finding('refund', true), finding('amount', false)],
  correlations: [{ a: 'amount', b: 'refund', r: -0.25 }],
  missingPatterns: [
    { columns: [], rows: 950 },
    { columns: ['amount'], rows: 50 },
  ],
  duplicates: {
    columns: ['amount', 'channel'],
    repeated: 0,
    inTraining: 12,
    inTrainingByClass: { positive: 9, negative: 3 },
  },
})

test('the text gives the findings, and then each figure under its heading', () => {
  const text = renderText(SMALL, PLAIN).replace(/ {2,}/g, '|')
  const parts = [
    'There are 2 findings, of which 1 is serious.',
    'SERIOUS|refund gives the label away.\n|Leave it out.',
    'Advice|amount has a heavy tail.',
    'Numeric|Histogram|Mean|SD|Median|Outliers|Missing|AUC|PSI',
    'amount|█|▂|12.35|4|11|7|5.00%|0.6100|0.3000',
    'channel|2|0|0|web|60.0%|0.00%\n|app|40.0%|25.0%',
    'Of positives|Of negatives|In the reference\namount|50|5.00%|40.0%|2.00%|1.00%',
    '(none)|950|95.0%\namount|50|5.00%',
    'Equal to a training row|12|9|3',
    'amount|refund|-0.2500',
  ]
  for (const part of parts) expect(text).toContain(part)
  const places = parts.map((part) => text.indexOf(part))
  expect(places).toEqual(places.toSorted((a, b) => a - b))
})

test('with no findings, only the checks that could be made are named', () => {
  const text = renderText(findingsOf({ features: [numeric('x')] }), PLAIN).replaceAll('\n', ' ')
  expect(text).toContain(
    'found nothing. Checked 1 column (1 numeric) for repeated rows, heavy tails, ids and constant columns.',
  )
})

test('the page shows a finding once, and keeps the other warnings', () => {
  const page = pageOf(SMALL)
  expect(page.body.textContent?.split('refund gives')).toHaveLength(2)
  expect(page.querySelector('.findings .serious')?.textContent).toContain('Leave it out.')
  expect(page.querySelector('.warnings')?.textContent).toBe('Another.')
  expect(page.querySelector('tr.marked th')?.textContent).toBe('refund')
  expect(page.querySelectorAll('.histogram svg')).toHaveLength(2)
})

test("with a model, a serious finding opens the page's summary", () => {
  const multiclass = evaluateMulticlass(['a', 'b'], new Float64Array([0.9, 0.1, 0.2, 0.8]), {
    classes: ['a', 'b'],
  })
  const page = pageOf({
    input: 'rows.csv',
    assumptions: {},
    report: { ...SMALL.report, label: 'y', multiclass },
  })
  const opening = page.querySelector('.summary > div')?.textContent
  expect(opening).toContain('refund gives the label away.')
  expect(opening).not.toContain('heavy tail')
  expect(page.querySelectorAll('#plot-correlations')).toHaveLength(1)
})

test('plots draws the heat map of features, alone or beside the curves', () => {
  const alone = plots(SMALL.report)
  expect(Object.keys(alone)).toEqual(['correlations'])
  expect(alone.correlations).toContain('>−.25<')
  expect(plots({ ...SMALL.report, correlations: [] })).toEqual({})
  const { features, correlations } = SMALL.report
  const result = evaluate([0, 1, 0, 1], [0.1, 0.4, 0.5, 0.8], { plotPoints: true })
  expect(Object.keys(plots({ ...result, features, correlations }))).toEqual(
    expect.arrayContaining(['roc', 'correlations']),
  )
})

const { folder, write, run } = workspace()

test.each([
  ['alone', []],
  ['with labels', ['--label', 'y']],
  ['with a model', ['--label', 'y', '--score', 's']],
  ['with drift and no labels', ['--score', 's', '--reference', 'rows.csv']],
])('the command writes the features %s as text, a page and a figure', (name, flags) => {
  write('rows.csv', 'y,s,a,b\n0,0.1,1,4\n1,0.8,2,3\n0,0.3,3,2\n1,0.6,4,\n')
  const outputs = ['--html', 'report.html', '--figures', name]
  const { status, stdout, stderr } = run(['rows.csv', '--features', 'a,b', ...flags, ...outputs])
  expect(status, stderr).toBe(0)
  expect(stdout).toMatch(/^b +1 +25\.0%/m)
  expect(stdout).toMatch(/^a +b +-1\.0000$/m)
  expect(readFileSync(join(folder, 'report.html'), 'utf8')).toContain('>−1.0<')
  expect(readdirSync(join(folder, name))).toContain('correlations.svg')
})

test.each([
  [0, '0'],
  [0.001234567, '0.001235'],
  [-1.2345e-300, '-1.23e-300'],
  [1234567.8, '1,234,568'],
  [1e10, '1e10'],
  [1.5e20, '1.5e20'],
  [-Infinity, '-Infinity'],
  [NaN, 'undefined'],
])('a value of %d is shown as %s', (value, text) => {
  expect(quantity(value)).toBe(text)
})

describe('1,000 columns with long names, markup and odd figures', () => {
  const names = Array.from(
    { length: 1000 },
    (_, at) => `${at}<img src=x>\x1b[31m${'&漢'.repeat(100)}`,
  )
  const features = names.map((name, at) =>
    at % 2
      ? categorical(name, names.slice(0, 3))
      : numeric(name, {
          missing: at,
          mean: -1.2345e-300,
          standardDeviation: NaN,
          rocAuc: NaN,
          drift: { psi: NaN, missingRate: 0 },
          ...(at === 0 && { histogram: [], edges: [] }),
        }),
  )
  const numbers = names.filter((_, at) => at % 2 === 0)
  const wide = findingsOf({
    features,
    featureFindings: [finding(names[998], true), ...names.map((name) => finding(name, false))],
    correlations: numbers
      .slice(0, 60)
      .flatMap((b, at) =>
        numbers.slice(0, at).map((a, to) => ({ a, b, r: (-1) ** to / (1 + at / 20) })),
      ),
    missingPatterns: names.slice(0, 100).map((_, at) => ({ columns: names.slice(at), rows: 10 })),
  })

  test('the text keeps to its width, and says what it cut', () => {
    const text = renderText(wide, PLAIN)
    expect(Math.max(...text.split('\n').map(widthOf))).toBeLessThanOrEqual(100)
    expect(text).not.toContain('\x1b')
    expect(text).not.toContain('NaN')
    expect(text).toContain('These are 200 of 500 columns')
    expect(text).toContain('have 951 more')
  })

  test('the page stays under 1 MB, and keeps the column with a serious finding', () => {
    const html = htmlOf(wide)
    expect(Buffer.byteLength(html)).toBeLessThan(1e6)
    expect(html).not.toMatch(/<img|NaN/)
    const page = parseHTML(html).document
    expect(page.querySelector('tr.marked th')?.textContent).toMatch(/^998</)
    expect(page.querySelector('.findings .note')?.textContent).toMatch(/has \d+ more/)
    const heatMap = page.querySelector('#plot-correlations')
    expect(heatMap?.textContent).toContain('Of 500 numeric columns, these 30')
    expect(heatMap?.querySelectorAll('g[stroke] > rect')).toHaveLength((30 * 29) / 2)
  })
})
