// Sorts records into rows, which have the expected number of fields, and odd ones, which the caller
// must judge. A record with nothing but separators is neither.

import { get, set } from '../memory'
import { records } from './fields'
import { ENDS, MAX_RECORDS, ODD, ROWS } from './layout'
import { byteAt, fieldEnd, fieldStart } from './text'

/** Result of the last `findRows`. */
export let oddRecords: i32 = 0

function endsRecord(field: i32, delimiter: i32): bool {
  return byteAt(get<i32>(ENDS, field)) !== delimiter
}

function isEmpty(first: i32, count: i32): bool {
  return inline.always(fieldEnd(first + count - 1)) - fieldStart(first) < count
}

/** Fills ROWS and ODD, and returns the number of rows. */
export function findRows(fields: i32, columns: i32, delimiter: i32): i32 {
  oddRecords = 0
  if (<i64>fields === <i64>records * columns && allRegular(columns, delimiter)) return records

  let rows = 0
  let first = 0
  for (let field = 0; field < fields; field++) {
    if (!endsRecord(field, delimiter)) continue
    const count = field + 1 - first
    if (!isEmpty(first, count)) {
      if (count === columns) set<i32>(ROWS, rows++, first)
      else addOdd(first, count, rows)
    }
    first = field + 1
  }
  assert(rows + oddRecords <= MAX_RECORDS, 'too many records')
  return rows
}

/** Given the right total of fields, it is enough to check that each record ends where it should. */
function allRegular(columns: i32, delimiter: i32): bool {
  const count = records
  let lastEnd = -1
  for (let row = 0, first = 0; row < count; row++, first += columns) {
    const end = get<i32>(ENDS - 4, first + columns)
    if (byteAt(end) === delimiter) return false
    // Only a record of little more than its separators can be empty.
    if (end - lastEnd <= columns + 1 && inline.always(isEmpty(first, columns))) return false
    set<i32>(ROWS, row, first)
    lastEnd = end
  }
  assert(count <= MAX_RECORDS, 'too many records')
  return true
}

function addOdd(first: i32, count: i32, rowsBefore: i32): void {
  const entry = 3 * oddRecords++
  set<i32>(ODD, entry, first)
  set<i32>(ODD, entry + 1, count)
  set<i32>(ODD, entry + 2, rowsBefore)
}
