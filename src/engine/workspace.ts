// The stores that one thread fills during one pass. They share an arena, and are freed together.

import { MAX_ROWS } from '../backend/backend.js'
import { Arena } from './arena.js'
import type { Lend, Parcel } from './parcels.js'
import { takeParcel } from './parcels.js'
import type { Engine } from './ranges.js'
import { type Rows, widthOf } from './rows.js'
import { joinStored, runRowsFor, Store, type Stored, type StoreShape } from './store.js'

export type Shapes = Record<string, StoreShape>
export type Stores = Record<string, Stored>

export class Workspace {
  private readonly arena: Arena
  private readonly stores: Record<string, Store> = {}
  private readonly made = new Map<unknown, unknown>()
  private isReleased = false

  /** `isSweeping` says that the engine's backend holds a range, which storing must not disturb. */
  constructor(
    readonly engine: Engine,
    shapes: Shapes,
    isSweeping = false,
  ) {
    const { backend, space } = engine
    const width = Object.values(shapes).reduce((sum, shape) => sum + widthOf(shape), 0)
    const runRows = width > 0 ? runRowsFor(width, space.bufferBytes) : MAX_ROWS
    this.arena = new Arena(space)
    for (const [name, shape] of Object.entries(shapes))
      this.stores[name] = new Store(
        isSweeping ? backend.spare() : backend,
        this.arena,
        shape,
        runRows,
      )
  }

  /** `isAll` says that the store will get no other rows. */
  add(name: string, rows: Rows, isAll?: boolean): void {
    this.stores[name].add(rows, isAll)
  }

  /** Fixes a store's cuts at those given, or else from the rows that it has so far. */
  settle(name: string, cuts?: Float64Array): void {
    this.stores[name].settle(cuts)
  }

  /** Gives these stores the same cuts, from a sample of all their keys, unless they have cuts. */
  settleAlike(names: string[], sample: () => Float64Array): void {
    const [first] = names.map((name) => this.stores[name])
    if (first.cuts) return
    first.settleBy(sample())
    for (const name of names) this.settle(name, first.cuts)
  }

  /** Takes out every store's runs, but leaves their tallies. */
  takeParcels(lend: Lend): Record<string, Parcel> {
    const parcels: Record<string, Parcel> = {}
    for (const [name, { contents }] of Object.entries(this.stores))
      if (contents) parcels[name] = takeParcel(this.engine.space.disk, contents, lend)
    this.arena.reuse()
    return parcels
  }

  /** Stores another thread's runs. That thread keeps their tallies. */
  keepParcels(parcels: Record<string, Parcel>): void {
    for (const [name, parcel] of this.isReleased ? [] : Object.entries(parcels)) {
      this.settle(name)
      for (const kind of ['runs', 'textRuns'] as const)
        for (const { offsets, columns } of parcel[kind])
          this.arena.keep(
            (this.stores[name].contents as Stored)[kind],
            offsets,
            columns.length,
            (at) => columns[at],
          )
    }
  }

  /**
   * Calls `make` once for all of this thread's tasks, since dropped buffers are slow to be freed.
   */
  shared<Value>(make: (engine: Engine) => Value): Value {
    if (!this.made.has(make)) this.made.set(make, make(this.engine))
    return this.made.get(make) as Value
  }

  /** The shapes with each store's cuts in them, once all are fixed. */
  settled(shapes: Shapes): Shapes | undefined {
    const settled: Shapes = {}
    for (const [name, { cuts }] of Object.entries(this.stores)) {
      if (!cuts) return undefined
      settled[name] = { ...shapes[name], cuts }
    }
    return settled
  }

  finish(): Stores {
    this.made.clear()
    return Object.fromEntries(
      Object.entries(this.stores).map(([name, store]) => [name, store.finish()]),
    )
  }

  release(): void {
    this.isReleased = true
    this.arena.release()
  }
}

/** Joins the stores of the same name that several threads have filled. */
export function joinStores(all: readonly Stores[]): Stores {
  return Object.fromEntries(
    Object.keys(all[0]).map((name) => [name, joinStored(all.map((each) => each[name]))]),
  )
}
