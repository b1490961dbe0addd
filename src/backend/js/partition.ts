import { type Backend, FIELDS, type Floats, MAX_CUTS, MAX_ROWS, type Rows } from '../backend.js'

/** Finds each row's slot by binary search, then places the columns by counting sort. */
export function createPartitioner(columns: Backend['columns']): Backend['partition'] {
  const slots = new Uint16Array(MAX_ROWS)
  const offsets = new Uint32Array(2 * (MAX_CUTS + 1) + 1)
  const cursors = new Uint32Array(offsets.length)
  // Padded with NaN, which no score is at or above, so the search needs no bounds.
  const paddedCuts = new Float64Array(MAX_CUTS + 1)

  function assignSlots({ scores, classes }: Rows, firstStep: number): boolean {
    for (let row = 0; row < classes.length; row++) {
      const score = scores[row]
      if (Number.isNaN(score)) return false
      let range = 0
      for (let step = firstStep; step > 0; step >>= 1) {
        range += step & -+(score >= paddedCuts[range + step - 1])
      }
      const slot = 2 * range + classes[row]
      slots[row] = slot
      offsets[slot + 1]++
    }
    return true
  }

  function place(values: Floats, slotCount: number, target: Float64Array): void {
    for (let slot = 0; slot < slotCount; slot++) cursors[slot] = offsets[slot]
    for (let row = 0; row < values.length; row++) target[cursors[slots[row]]++] = values[row]
  }

  return (rows, cuts) => {
    const slotCount = 2 * (cuts.length + 1)
    const searched = 1 << (32 - Math.clz32(cuts.length))
    if (cuts.length > 0) paddedCuts.fill(NaN, 0, searched).set(cuts)
    offsets.fill(0, 0, slotCount + 1)
    if (!assignSlots(rows, searched >> 1)) return undefined
    for (let slot = 0; slot < slotCount; slot++) offsets[slot + 1] += offsets[slot]
    for (const field of FIELDS) {
      const values = rows[field]
      if (values) place(values, slotCount, columns[field])
    }
    return offsets
  }
}
