// The disk, as the readers of tables' logs see it.

import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname } from 'node:path'
import { isGzipped, type Tree } from '../logs/listing.js'
import { attempt } from './io-error.js'

/** Loaded only when needed, since every run would wait for it. */
const zlib = (): typeof import('node:zlib') => createRequire(process.execPath)('node:zlib')

/** Each folder is listed once. */
export function diskTree(): Tree {
  const listed = new Map<string, Set<string>>()
  const statusOf = (path: string) => attempt('read', path, () => statSync(path))
  const isFolder = (path: string) => existsSync(path) && statusOf(path).isDirectory()
  return {
    parentOf: (path) => (dirname(path) === path ? undefined : dirname(path)),
    isFolder,
    namesIn(path) {
      const names =
        listed.get(path) ??
        new Set(isFolder(path) ? attempt('read', path, () => readdirSync(path)) : [])
      listed.set(path, names)
      return names
    },
    sizeOf: (path) => statusOf(path).size,
    textOf(path) {
      const bytes = attempt('read', path, () => readFileSync(path))
      return String(isGzipped(bytes) ? zlib().gunzipSync(bytes) : bytes)
    },
  }
}
