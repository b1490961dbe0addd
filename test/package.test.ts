import { execFileSync } from 'node:child_process'
import { cpSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs'
import { join, resolve } from 'node:path'
import ts from 'typescript'
import { beforeAll, expect, test } from 'vitest'
import { workspace } from './support/cli.js'

const { folder, write } = workspace()
const installed = join(folder, 'node_modules/rocsweep')
const manifest = JSON.parse(readFileSync('package.json', 'utf8'))
const node = (...args) =>
  execFileSync(process.execPath, args, { cwd: folder, encoding: 'utf8' }).trim()

// What the package ships, with only its declared dependencies beside it, and no network.
beforeAll(() => {
  for (const path of [...manifest.files.filter((path) => !path.startsWith('!')), 'package.json'])
    cpSync(path, join(installed, path), { recursive: true })
  for (const name of Object.keys(manifest.dependencies)) {
    mkdirSync(join(folder, 'node_modules', name, '..'), { recursive: true })
    symlinkSync(resolve('node_modules', name), join(folder, 'node_modules', name), 'junction')
  }
  write('scores.csv', 'label,score\n0,0.1\n0,0.4\n1,0.35\n1,0.8\n')
})

test.each([
  ['import', 'mjs', 'await import'],
  ['require', 'cjs', 'require'],
])('every entry works with %s', (_, extension, load) => {
  const script = `(async () => {
    const [main, js, files] = [${load}('rocsweep'), ${load}('rocsweep/js'), ${load}('rocsweep/node')]
    const report = await files.evaluateFile('scores.csv')
    const error = await files.evaluateFile('absent.csv').catch((error) => error)
    console.log(main.backend(), js.backend(), report.backend, main.rocAuc([0, 1], [1, 2]),
      report.models[0].rocAuc, error instanceof main.RocsweepError,
      String(Object.keys(main)) === String(Object.keys(js)))
  })()`
  expect(node(write(`use.${extension}`, script))).toBe('wasm js wasm 1 0.75 true true')
})

test.each([
  ['import', 'mjs', 'await import'],
  ['require', 'cjs', 'require'],
])(
  'rocsweep/browser loads under Node with %s, and points to rocsweep/node',
  (_, extension, load) => {
    const script = `(async () => {
    const entry = ${load}('rocsweep/browser')
    const error = await entry.evaluateFile(new Blob(['0,1'])).catch((error) => error)
    console.log(String(Object.keys(entry).sort()), error.code, error.message)
  })()`
    expect(node(write(`render.${extension}`, script))).toMatch(
      /^RocsweepError,evaluateFile,sweepFile WORKER_FAILED .*use rocsweep\/node/,
    )
  },
)

test('the bin works', () => {
  expect(
    JSON.parse(node(join(installed, manifest.bin.rocsweep), 'scores.csv', '--json')).backend,
  ).toBe('wasm')
})

test("a result's type follows its options", () => {
  // A directive that meets no error is an error itself.
  const script = `import { evaluate, evaluateMultilabel, evaluateTable } from 'rocsweep'
    import { evaluateFile } from 'rocsweep/node'
    const [labels, scores] = [[0, 1], [0.2, 0.9]]
    const figures: number[] = [
      evaluate(labels, scores, { calibration: true }).calibration.brier,
      evaluate(labels, scores, { ci: 'delong' }).rocAucInterval.lower,
      evaluate(labels, scores, { by: labels, maxFpr: 0.1 }).groups[0].models[0].partialAuc.raw,
      evaluateMultilabel([labels], [scores], { best: 'f1' }).perLabel[0].operatingPoint.recall,
      evaluateTable({ labels }, { multilabel: ['a', 'b'] }).multilabel.macro.f1,
      (await evaluateFile('scores.csv', { classes: ['a', 'b'] })).multiclass.accuracy,
      // @ts-expect-error: not asked for
      evaluate(labels, scores).calibration.brier,
      // @ts-expect-error: perhaps not asked for
      evaluate(labels, scores, { calibration: labels.length > 2 }).calibration.brier,
      // @ts-expect-error: misspelt
      evaluate(labels, scores, { calibration: true, decile: true }).rocAuc,
      // @ts-expect-error: misspelt
      (await evaluateFile('scores.csv', { score: 'score', wieght: 'w' })).rows,
      // @ts-expect-error: two classes
      (await evaluateFile('scores.csv')).multiclass.accuracy,
    ]`
  const program = ts.createProgram([write('typed.mts', script)], {
    strict: true,
    skipLibCheck: true,
    module: ts.ModuleKind.NodeNext,
    lib: ['lib.es2022.d.ts'],
    types: [],
  })
  const errors = ts
    .getPreEmitDiagnostics(program)
    .map(
      ({ start, messageText }) =>
        `${script.slice(start).split('\n')[0]} ${ts.flattenDiagnosticMessageText(messageText, ' ')}`,
    )
  expect(errors).toEqual([])
})

test('the array entries import nothing, and rocsweep/js holds no WebAssembly', () => {
  expect(readFileSync('dist/index.js', 'utf8')).not.toMatch(/^import |require\(|import\(/m)
  expect(readFileSync('dist/js.js', 'utf8')).not.toMatch(/^import |WebAssembly\.|0061736d/m)
})
