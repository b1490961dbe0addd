// What the readers share to give a column as whole numbers.

const PLAIN_INTEGER = /^(?:0|-?[1-9]\d*)$/

let scratch = new Float64Array(0)

/** A scratch array. Every call reuses the same memory. */
export function roomFor(rows: number): Float64Array {
  if (scratch.length < rows) scratch = new Float64Array(rows)
  return scratch.subarray(0, rows)
}

/**
 * The slow way, from a value's spelling: NaN if it is missing, and Infinity if it is no plain
 * integer.
 */
export function speltInteger(spell: (row: number) => string | null, row: number): number {
  try {
    const text = spell(row)
    return text === null ? NaN : PLAIN_INTEGER.test(text) ? Number(text) : Infinity
  } catch {
    // `texts` reports the fault.
    return Infinity
  }
}
