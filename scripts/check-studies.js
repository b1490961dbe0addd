// Usage: node scripts/check-studies.js FOLDER
// Runs the built command line on the studies in FOLDER/fraud and FOLDER/public, which are not part
// of this project, and compares it with scikit-learn's, pROC's and yardstick's figures for them.
import { execFileSync } from 'node:child_process'
import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

const CLI = fileURLToPath(new URL('../dist/cli.cjs', import.meta.url))
const TRAINING_RATE = 0.05294617782701672
const COSTS = '--cost-fp 10 --cost-fn amount'
/** How far a figure that the reference rounds may be from ours. */
const ROUNDING = { cost: 0.005, recall: 0.0005, value_recall: 0.0005, threshold: 0 }

const [folder] = process.argv.slice(2)
if (!folder) {
  console.error('Usage: node scripts/check-studies.js FOLDER, which holds fraud/ and public/')
  process.exit(2)
}
const reference = JSON.parse(readFileSync(join(folder, 'fraud/reference.json'), 'utf8'))
const failures = []
let checked = 0

/** Walks `expected`, so a figure that is not computed here fails too. */
function check(path, actual, expected, within) {
  if (typeof expected === 'object') {
    for (const [key, value] of Object.entries(expected))
      check([...path, key], actual?.[key], value, within)
    return
  }
  checked++
  const slack = within ?? ROUNDING[path.at(-1)] ?? 1e-11 * Math.abs(expected)
  if (!(Math.abs(actual - expected) <= slack))
    failures.push(`${path.join(' ')}: ${actual}, expected ${expected}`)
}

/** The confusion curve has a line for each, after its header. */
function distinctScores(output, flags) {
  const curves = mkdtempSync(join(tmpdir(), 'rocsweep-curves-'))
  try {
    output('fraud', flags, '--curves', curves)
    return readFileSync(join(curves, 'confusion.csv'), 'utf8').trimEnd().split('\n').length - 1
  } finally {
    rmSync(curves, { recursive: true })
  }
}

function checkBackend(backend) {
  const output = (subfolder, flags, ...more) =>
    execFileSync(process.execPath, [CLI, ...flags.split(' '), ...more, '--backend', backend], {
      cwd: join(folder, subfolder),
      encoding: 'utf8',
      stdio: 'pipe',
    })
  const report = (subfolder, flags) => JSON.parse(output(subfolder, `${flags} --json`))
  const fraud = (file, flags) => report('fraud', `${file}.csv.gz --label is_fraud ${flags}`)
  const model = (file, score, flags) => fraud(file, `--score ${score} ${flags}`).models[0]
  const outcomeOf = ({ cost, tp, fp, recall, valueCaught }) => ({
    cost,
    alerts: tp + fp,
    tp,
    recall,
    value_recall: valueCaught,
  })
  const found = {}

  for (const score of ['score_lr', 'score_gb']) {
    for (const file of ['valid', 'test']) {
      const figures = model(file, score, '--max-fpr 0.01')
      found[`${file}.${score}`] = {
        auc: figures.rocAuc,
        ap: figures.averagePrecision,
        trapezoid_pr: figures.prAuc,
        pauc_mcclish_1pct: figures.partialAuc.standardized,
        ks: figures.ks,
        distinct: distinctScores(output, `${file}.csv.gz --label is_fraud --score ${score}`),
      }
    }
    const rule = `--expected-loss --train-negative-rate ${TRAINING_RATE}`
    const chosen = model('test', score, `${COSTS} --best cost --choose-on valid.csv.gz ${rule}`)
    const oracle = model('test', score, `${COSTS} --best cost`).operatingPoint
    const { fp, cost, costOfNothing, valueCaught } = chosen.operatingPoint
    found[`cost.${score}`] = {
      fp_cost: (cost - costOfNothing * (1 - valueCaught)) / fp,
      threshold: chosen.operatingPoint.threshold,
      valid: outcomeOf(chosen.choice.chosenOn),
      test: outcomeOf(chosen.operatingPoint),
      test_oracle: [oracle.threshold, oracle.cost],
      test_expected_loss_rule: outcomeOf(chosen.expectedLoss),
    }
  }

  for (const [name, weight] of Object.entries({ naive: '', weighted: ' --weight weight' })) {
    const sampled = (flags) => model('test_downsampled', 'score_gb', flags + weight)
    const fixed = sampled(`--threshold ${reference['cost.score_gb'].threshold}`)
    const { threshold } = sampled(`${COSTS} --best cost`).operatingPoint
    const full = model('test', 'score_gb', `${COSTS} --threshold ${threshold}`)
    found[`downsampled.${name}`] = {
      auc: fixed.rocAuc,
      ap: fixed.averagePrecision,
      precision: fixed.operatingPoint.precision,
      threshold,
      full_file: outcomeOf(full.operatingPoint),
    }
  }
  check([backend], found, reference)

  check([backend, 'pROC'], fraud('test', '--score score_gb --score score_lr --ci delong'), {
    models: [{ rocAucInterval: { lower: 0.857318734872, upper: 0.895721761666 } }],
    comparisons: [{ z: 1.36931205730961, p: 0.17090175062804 }],
  })
  const { groups } = fraud('test', '--score score_gb --by segment')
  check([backend, 'segment NA'], groups.find(({ group }) => group === 'NA')?.rows, 19815)

  const twoClass = 'two_class_example.csv --label truth --positive Class1 --score Class1'
  check([backend, 'two classes'], report('public', twoClass).models, [
    { rocAuc: 0.9393138573899673, averagePrecision: 0.9465570239988341 },
  ])
  check([backend, 'weighted'], report('public', `${twoClass} --weight weight`).models, [
    { rocAuc: 0.9324405222925298 },
  ])
  check([backend, 'four classes'], report('public', 'hpc_cv.csv --label obs --classes VF,F,M,L'), {
    multiclass: { rocAucOvo: 0.8288674724037483, rocAucOvr: 0.8692636277122696 },
  })

  const asah = (flags) =>
    report('public', `asah.csv --label outcome --positive Poor --score s100b ${flags}`)
  const between = (lower, upper) => ({ lower, upper })
  const byGender = asah('--ci delong --by gender --reference-group Male')
  check(
    [backend, 'aSAH'],
    byGender.models,
    [{ rocAuc: 0.7314, rocAucInterval: between(0.6301, 0.8326) }],
    0.00005,
  )
  const [women, men] = byGender.groups.map(({ models }) => models[0])
  check(
    [backend, 'aSAH by gender'],
    [women.rocAucInterval, men.rocAucInterval],
    [between(0.57, 0.87), between(0.632, 0.914)],
    0.0005,
  )
  // pROC refers the same statistic to Student's t, and we to the normal.
  check([backend, 'aSAH unpaired p'], women.versusReference.p, 0.617, 0.002)
  // These two are random in pROC too. One more case caught is 0.024 of recall.
  const [resampled] = asah(
    '--ci bootstrap --stratified --replicates 4000 --at-fpr 0.1 --max-fpr 0.1',
  ).models
  check([backend, 'aSAH sensitivity'], resampled.choice.intervals.recall, between(0.22, 0.61), 0.03)
  check([backend, 'aSAH partial AUC'], resampled.partialAuc.interval, between(0.02, 0.05), 0.002)
}

for (const backend of ['wasm', 'js']) checkBackend(backend)
for (const failure of failures) console.error(failure)
console.log(`${checked - failures.length} of ${checked} figures agree.`)
process.exitCode = failures.length > 0 ? 1 : 0
