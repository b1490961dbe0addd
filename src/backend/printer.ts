/**
 * Prints rows of CSV as UTF-8: `prefix`, then each column's number as `String` spells it. A NaN in
 * the first column is left blank. Each piece of text may overwrite the one before.
 */
export type Printer = (prefix: string, columns: readonly Float64Array[]) => Iterable<Uint8Array>
