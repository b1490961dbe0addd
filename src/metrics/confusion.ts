// The confusion matrix, and every figure that follows from it.

export interface Counts {
  tp: number
  fp: number
  tn: number
  fn: number
}

export interface Confusion extends Counts {
  accuracy: number
  balancedAccuracy: number
  precision: number
  /** Also called sensitivity, or the true positive rate. */
  recall: number
  specificity: number
  fpr: number
  fnr: number
  npv: number
  f1: number
  f2: number
  /** F-beta with beta 0.5. */
  f05: number
  /** Present when `beta` is given. */
  fBeta?: number
  mcc: number
  kappa: number
}

export interface RatioOptions {
  /** Adds `fBeta`, which counts recall `beta` times as much as precision. */
  beta?: number
  /** The value of a ratio that is 0/0, in place of NaN. 0 gives scikit-learn's. */
  zeroDivision?: number
}

export function fBetaOf(tp: number, fp: number, fn: number, beta: number): number {
  const square = beta * beta
  return ((1 + square) * tp) / ((1 + square) * tp + square * fn + fp)
}

export function mccOf(tp: number, fp: number, tn: number, fn: number): number {
  const mcc =
    (tp * tn - fp * fn) / (Math.sqrt((tp + fp) * (tn + fn)) * Math.sqrt((tp + fn) * (tn + fp)))
  // Rounding must not keep a perfect model from 1.
  return fp + fn === 0 || tp + tn === 0 ? Math.sign(mcc) : mcc
}

export function confusionOf({ tp, fp, tn, fn }: Counts, options: RatioOptions = {}): Confusion {
  const { beta, zeroDivision = NaN } = options
  const defined = (ratio: number) => (Number.isNaN(ratio) ? zeroDivision : ratio)
  const recall = tp / (tp + fn)
  const specificity = tn / (tn + fp)
  return {
    tp,
    fp,
    tn,
    fn,
    accuracy: (tp + tn) / (tp + fp + tn + fn),
    balancedAccuracy: (defined(recall) + defined(specificity)) / 2,
    precision: defined(tp / (tp + fp)),
    recall: defined(recall),
    specificity: defined(specificity),
    fpr: defined(fp / (tn + fp)),
    fnr: defined(fn / (tp + fn)),
    npv: defined(tn / (tn + fn)),
    f1: defined(fBetaOf(tp, fp, fn, 1)),
    f2: defined(fBetaOf(tp, fp, fn, 2)),
    f05: defined(fBetaOf(tp, fp, fn, 0.5)),
    ...(beta !== undefined && { fBeta: defined(fBetaOf(tp, fp, fn, beta)) }),
    mcc: defined(mccOf(tp, fp, tn, fn)),
    kappa: defined((2 * (tp * tn - fp * fn)) / ((tp + fp) * (fp + tn) + (tp + fn) * (fn + tn))),
  }
}
