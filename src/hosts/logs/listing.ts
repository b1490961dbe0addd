// What the readers of tables' logs are given, and what they give.

import { printable } from '../../text.js'
import { isData, type Partitions } from '../folders.js'

/** Folders, as a host offers them. Paths have forward slashes. */
export interface Tree {
  parentOf(path: string): string | undefined
  isFolder(path: string): boolean
  /** Empty for anything but a folder. */
  namesIn(path: string): ReadonlySet<string>
  sizeOf(path: string): number
  /** Unpacked, if it is gzipped. */
  textOf(path: string): string
}

/** A table's files, by their paths within its folder, with any columns that only the log holds. */
export type Listing = Map<string, Partitions | undefined>

/** Why a table's files cannot be read as plain files. */
export class Doubt extends Error {}

export const isGzipped = (bytes: Uint8Array) => bytes[0] === 0x1f && bytes[1] === 0x8b

export const linesOf = (text: string) => text.split('\n').filter((line) => line.trim() !== '')

/** Whether a walk through the folder would come to this file, spelt as it is here. */
export function holds(tree: Tree, folder: string, path: string): boolean {
  const steps = path.split('/')
  return steps.every(
    (step, depth) =>
      isData(step) && tree.namesIn([folder, ...steps.slice(0, depth)].join('/')).has(step),
  )
}

export function missingFile(path: string): Doubt {
  return new Doubt(`its log lists ${printable(path)}, which is not among the folder's files`)
}
