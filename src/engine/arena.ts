// Where partitioned rows are kept: in slabs of memory that are used again and again, so that what
// is held never waits on the garbage collector, and on disk once the slabs run out.

import { copyInto } from '../backend/copy.js'
import type { HeldColumn } from '../backend/study-kernels.js'

/**
 * Rows grouped by slot, which is one class of one range. `offsets` has each slot's first row, and
 * then the number of rows.
 */
export type Run = HeldRun | SpilledRun

export interface HeldRun<Column = HeldColumn> {
  offsets: Uint32Array
  columns: Column[]
}

/** The columns lie one after another as float64, from byte `position` of the open file `file`. */
export interface SpilledRun {
  offsets: Float64Array
  file: number
  position: number
}

export interface SpillFile {
  /** Writes several runs as one, so that a range can be read back in long stretches. */
  write(runs: readonly HeldRun[]): SpilledRun
  close(): void
}

export interface Disk {
  create(): SpillFile
  read(file: number, position: number, into: Float64Array): void
}

export interface Space {
  slabBytes: number
  /** How many slabs the budget still allows. */
  readonly freeSlabs: number
  /** How many bytes of rows may wait in buffers, besides the slabs, until they make a run. */
  bufferBytes: number
  /** Returns undefined once the budget is spent. */
  takeSlab(): Float64Array | undefined
  returnSlabs(slabs: Float64Array[]): void
  disk: Disk
}

/** An arena's share of the free slabs. The rest are for arenas made while it is in use. */
const ARENA_SHARE = 0.75

/** Holds the runs of one or more lists, and replaces them by spilled runs when memory is short. */
export class Arena {
  private readonly slabs: Float64Array[] = []
  private readonly lists = new Set<Run[]>()
  private slab = 0
  private used = 0
  private file: SpillFile | undefined

  private readonly maxSlabs: number

  constructor(private readonly space: Space) {
    this.maxSlabs = Math.max(1, Math.floor(ARENA_SHARE * space.freeSlabs))
  }

  /** Appends a run to `list`, copying each column, so `columnAt` may reuse one buffer. */
  keep(
    list: Run[],
    offsets: Uint32Array,
    width: number,
    columnAt: (index: number) => HeldColumn,
  ): void {
    this.lists.add(list)
    let columns = this.copies(width, columnAt)
    if (!columns) {
      this.spill()
      columns = this.copies(width, columnAt)
    }
    list.push({
      offsets,
      columns: columns ?? Array.from({ length: width }, (_, index) => columnAt(index).slice()),
    })
    if (!columns) this.spill()
  }

  /** Once the lists have been emptied, their room can be used again. */
  reuse(): void {
    this.slab = 0
    this.used = 0
    this.file?.close()
    this.file = undefined
  }

  release(): void {
    this.space.returnSlabs(this.slabs.splice(0))
    this.file?.close()
    this.file = undefined
  }

  private copies(width: number, columnAt: (index: number) => HeldColumn): HeldColumn[] | undefined {
    const columns: HeldColumn[] = []
    while (columns.length < width) {
      const source = columnAt(columns.length)
      const room = this.take(Math.ceil(source.byteLength / 8))
      if (!room) return undefined
      const Kind = source.constructor as Float64ArrayConstructor
      const column = new Kind(room.buffer, room.byteOffset, source.length)
      copyInto<HeldColumn>(column, source)
      columns.push(column)
    }
    return columns
  }

  private take(length: number): Float64Array | undefined {
    const slabLength = this.space.slabBytes / 8
    if (length > slabLength) return undefined
    if (this.used + length > slabLength) {
      this.slab++
      this.used = 0
    }
    if (this.slab === this.slabs.length) {
      const slab = this.slabs.length < this.maxSlabs ? this.space.takeSlab() : undefined
      if (!slab) return undefined
      this.slabs.push(slab)
    }
    this.used += length
    return this.slabs[this.slab].subarray(this.used - length, this.used)
  }

  private spill(): void {
    for (const list of this.lists) {
      const held = list.splice(list.findLastIndex((run) => 'file' in run) + 1) as HeldRun[]
      if (held.length === 0) continue
      this.file ??= this.space.disk.create()
      list.push(this.file.write(held))
    }
    this.slab = 0
    this.used = 0
  }
}
