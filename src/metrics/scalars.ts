// Each Scalar that is listed here becomes a key of every model, label, class and group, under its
// name. It shows in every kind of report, can be gated, and gets an interval when `metrics` names
// it.

export { equalErrorRate } from './equal-error-rate.js'
