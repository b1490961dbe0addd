// Each Scalar that is listed here becomes a key of every model, under its name, in the library, JSON,
// text, HTML and gates.

export { equalErrorRate } from './equal-error-rate.js'
