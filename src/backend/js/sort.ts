// The JS backend's sort shares nothing with the WebAssembly one, so that each checks the other.
// It files scores by value, not by their bits, and merge-sorts the cells that come out crowded.

import { MAX_ROWS } from '../backend.js'
import { cellOf, gridOver } from './grid.js'

const MAX_INSERTION = 24

interface Sorter {
  /** Both hold the last sort's result, highest score first. */
  scores: Float64Array
  rows: Uint32Array
  sort(values: Float64Array, count: number): void
}

export function createSorter(): Sorter {
  const scores = new Float64Array(MAX_ROWS + 1)
  const rows = new Uint32Array(MAX_ROWS)
  const spareScores = new Float64Array(MAX_ROWS / 2)
  const spareRows = new Uint32Array(MAX_ROWS / 2)
  const cells = new Int32Array(MAX_ROWS)
  const cursors = new Int32Array(2 * MAX_ROWS + 2)

  function insertionSort(start: number, end: number): void {
    for (let next = start + 1; next < end; next++) {
      const score = scores[next]
      if (scores[next - 1] >= score) continue
      const row = rows[next]
      let rank = next
      for (; rank > start && scores[rank - 1] < score; rank--) {
        scores[rank] = scores[rank - 1]
        rows[rank] = rows[rank - 1]
      }
      scores[rank] = score
      rows[rank] = row
    }
  }

  function mergeSort(start: number, end: number): void {
    if (end - start <= MAX_INSERTION) {
      insertionSort(start, end)
      return
    }
    const half = (end - start) >> 1
    mergeSort(start, start + half)
    mergeSort(start + half, end)
    if (scores[start + half - 1] >= scores[start + half]) return
    for (let index = 0; index < half; index++) {
      spareScores[index] = scores[start + index]
      spareRows[index] = rows[start + index]
    }
    for (let left = 0, right = start + half, rank = start; left < half; rank++) {
      const takeRight = right < end && scores[right] > spareScores[left]
      scores[rank] = takeRight ? scores[right] : spareScores[left]
      rows[rank] = takeRight ? rows[right++] : spareRows[left++]
    }
  }

  function sort(values: Float64Array, count: number): void {
    const lastCell = 2 * count
    const grid = gridOver(values, count, lastCell)
    cursors.fill(0, 0, lastCell + 1)
    for (let row = 0; row < count; row++) {
      cells[row] = lastCell - cellOf(grid, values[row])
      cursors[cells[row]]++
    }
    const crowds: [start: number, end: number][] = []
    for (let cell = 0, start = 0; cell <= lastCell; cell++) {
      const size = cursors[cell]
      if (size > MAX_INSERTION) crowds.push([start, start + size])
      cursors[cell] = start
      start += size
    }
    for (let row = 0; row < count; row++) {
      const rank = cursors[cells[row]]++
      scores[rank] = values[row]
      rows[rank] = row
    }
    for (const [start, end] of crowds) mergeSort(start, end)
    insertionSort(0, count)
  }

  return { scores, rows, sort }
}
