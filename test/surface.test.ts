// The public names. Once released they stay, so a change here must be meant.

import { readFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { expect, test } from 'vitest'
import { workspace } from './support/cli.js'

const { run, report } = workspace()
const words = (text: string) => text.trim().split(/\s+/).sort()

const ARRAY_VALUES = `RocsweepError averagePrecision backend confusion confusionAt confusionCurve
  createAccumulator detCurve evaluate evaluateModels evaluateMulticlass evaluateMultilabel evaluateTable gainCurve gini ks partialAuc
  prAuc prCurve rocAuc rocCurve sweep toJson`
const RESULT_TYPES = `AcrossGroups BackendName Calibration ClassDistribution ClassFigures Comparison
  Confusion Decile Decision Difference Distribution ErrorCode GroupModel GroupReport IdCounts Interval
  IntervalMethod ModelReport MulticlassFigures OperatingPoint PartialAuc Quantiles ReliabilityBin
  ThresholdChoice TrainingFigures`
const ARRAY_TYPES = `${RESULT_TYPES} Accumulator AccumulatorOptions ArrowVector BatchOptions
  ConfusionCurve ConfusionOptions CurveOptions
  DetCurve EvaluateModelsOptions EvaluateMulticlassOptions EvaluateMultilabelOptions MultilabelEvaluation
  EvaluateOptions EvaluateTableOptions Evaluation
  GainCurve Label Labels ModelsEvaluation MulticlassEvaluation Names Numbers PrCurve RatioOptions
  RocCurve RocCurveOptions RowOptions SortedScores`

function declaredIn(entry: string): string[] {
  const lists = readFileSync(`dist/${entry}.d.ts`, 'utf8').match(
    /(?<=^export (?:type )?\{).*(?=\})/gm,
  )
  return (
    String(lists)
      .match(/\w+(?= *(?:,|$))/g)
      ?.sort() ?? []
  )
}

test.each([
  ['index', ARRAY_VALUES, ARRAY_TYPES],
  ['js', ARRAY_VALUES, ARRAY_TYPES],
  [
    'node',
    'RocsweepError evaluateFile toJson',
    `${RESULT_TYPES} FileOptions Gate MissingCount MulticlassReport MultilabelReport Progress Report`,
  ],
])('the exports of %s', async (entry, values, types) => {
  expect(Object.keys(await import(resolve(`dist/${entry}.js`))).sort()).toEqual(words(values))
  expect(declaredIn(entry)).toEqual(words(`${values} ${types}`))
})

test('the flags', () => {
  expect(
    run(['--help'])
      .stdout.match(/(?<=^ {2}(?:-\w, )?--)[a-z-]+/gm)
      ?.sort(),
  ).toEqual(
    words(`title features multilabel label score labels positive weight drop-missing missing against at query
      lower-is-positive logits net-benefit figures where on reference reference-group gate baseline threshold best at-precision at-fpr
      at-recall top top-share cost-fp cost-fn choose-on expected-loss ci level replicates seed stratified
      cluster true-prevalence train-prevalence train-negative-rate beta max-fpr calibration bins
      binning deciles checks by train id classes predicted top-k json plot-points html curves min
      find mistakes show unlabelled recalibrate format metrics date-order time-zone delimiter decimal header no-header skip sheet memory temp-dir threads backend web version help`),
  )
})

/** Every key at any depth, once. */
function keysIn(json: unknown): string[] {
  return [...new Set(JSON.stringify(json).match(/(?<=")\w+(?=":)/g))].sort()
}

test('the keys of the JSON report', () => {
  const file = resolve('examples/breast-cancer.csv')
  const flags = `--score logistic --score forest --weight logistic --best cost --cost-fp 1 --cost-fn 2
    --expected-loss --ci bootstrap --replicates 4 --true-prevalence 0.1 --train-prevalence 0.4 --beta 3
    --max-fpr 0.1 --calibration --deciles --checks --by forest --id forest --plot-points --min ks=0 --title T`
  expect(keysIn(report([file, '--train', file, ...flags.split(/\s+/)]))).toEqual(
    words(`beta bins binning
    title costs falseAlarm miss rocBand by keys slicings standardDeviation standing
    a accuracy acrossGroups averagePrecision averagePrecisionInterval b backend balancedAccuracy
    flagRate positiveLikelihoodRatio negativeLikelihoodRatio slope intercept observedOverExpected
    normalizedEntropy
    best brier calibration certainMistakes choice chosenOn column comparisons conclusion cost
    costOfNothing curves decile deciles difference distinct distribution dropped ece edges equalErrorRate
    expectedLoss f05 f1 f2 fBeta flagsNothing fn fnr fp fpr gain gap gates gini group groups
    high histogram ids inTraining interval intervals kappa ks label level lift logLoss low lower
    majorityAccuracy max maxFpr mcc meanProbability median method metric min missing models
    negative negativeScale negatives npv observedRate oddsFactor operatingPoint others outliers certainRows
    p p1 p25 p5 p75 p95 p99 pAdjusted partialAuc passed positive positiveLabel positives prAuc precision
    prevalence quantiles rate raw recall reliability repeated repeatedInTraining rocAuc
    rocAucInterval rows score share skipped specificity standardError standardized threshold
    thresholds tn tp tpr training verdict grounds noLabel upper value valueCaught warnings weight z`),
  )
  expect(keysIn(report(['-', '--classes', 'a,b'], 'label,a,b\na,1,0\nb,0,1\n'))).toEqual(
    words(`accuracy averagePrecision backend brier kappa mcc class classes confusion dropped f1 label logLoss macro
    majorityAccuracy micro models multiclass perClass precision recall rocAuc rocAucOvo
    equalErrorRate gini ks prAuc score rocAucOvr rows support topK topKAccuracy warnings weighted`),
  )
})
