// Where partitioned rows are kept: in slabs of memory that are used again and again, so that what
// is held never waits on the garbage collector, and on disk once the slabs run out.

import { copyInto } from '../backend/copy.js'

/** Rows grouped by slot. `offsets` has each slot's first row, and then the number of rows. */
export type Run = HeldRun | SpilledRun

export interface HeldRun {
  offsets: Uint32Array
  columns: Float64Array[]
}

/** The columns lie one after another, from byte `position` of the open file `file`. */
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
  /** How many slabs the budget allows. */
  slabs: number
  /** Returns undefined once the budget is spent. */
  takeSlab(): Float64Array | undefined
  returnSlabs(slabs: Float64Array[]): void
  disk: Disk
}

const FIRST_STORE_SHARE = 0.75

/** An arena that leaves some slabs free, for the ranges that must be cut again. */
export function firstArena(space: Space): Arena {
  return new Arena(space, Math.floor(FIRST_STORE_SHARE * space.slabs))
}

/** Holds the runs of one or more lists, and replaces them by spilled runs when memory is short. */
export class Arena {
  private readonly slabs: Float64Array[] = []
  private readonly lists = new Set<Run[]>()
  private slab = 0
  private used = 0
  private file: SpillFile | undefined

  constructor(
    private readonly space: Space,
    private readonly maxSlabs = Infinity,
  ) {}

  /** Appends a copy of `run` to `list`. */
  keep(list: Run[], run: HeldRun): void {
    this.lists.add(list)
    const columns = this.copy(run.columns)
    list.push({ offsets: run.offsets, columns: columns ?? run.columns })
    if (!columns) this.spill()
  }

  release(): void {
    this.space.returnSlabs(this.slabs.splice(0))
    this.file?.close()
    this.file = undefined
  }

  private copy(columns: Float64Array[]): Float64Array[] | undefined {
    const copies: Float64Array[] = []
    for (const column of columns) {
      const copy = this.take(column.length)
      if (!copy) return undefined
      copyInto(copy, column)
      copies.push(copy)
    }
    return copies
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
    this.file ??= this.space.disk.create()
    for (const list of this.lists) {
      const held = list.splice(list.findLastIndex((run) => 'file' in run) + 1) as HeldRun[]
      if (held.length > 0) list.push(this.file.write(held))
    }
    this.slab = 0
    this.used = 0
  }
}
