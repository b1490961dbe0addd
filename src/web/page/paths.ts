// The paths that stand for the visitor's files. A file from a folder is named by its relative path.

import { inPartOrder, isData } from '../../hosts/folders.js'
import { listed } from '../../text.js'
import type { Role, State } from './state.js'

/** As on the command line: a marker, a checksum, or a file in a folder of those. */
export function isMarker({ name }: File): boolean {
  const segments = name.split('/')
  return !segments.slice(segments.length > 1 ? 1 : 0).every(isData)
}

/** Unlike a loose file with such a name, it can never be read as rows. */
export const isFolderMarker = (file: File): boolean => isMarker(file) && file.name.includes('/')

export const inOrder = (files: readonly File[]): File[] => inPartOrder(files, ({ name }) => name)

/** From the outermost in. */
export function foldersOf({ name }: File): string[] {
  return Array.from(name.matchAll(/\//g), ({ index }) => name.slice(0, index))
}

/** A folder stands for its files, unless some of them have another role. */
export function pathsOf({ files, leftOut = [], undecided = [] }: State, role: Role): string[] {
  const others = Object.entries(files).flatMap(([name, each]) => (name === role ? [] : each))
  const mixed = new Set(
    [...others, ...undecided, ...leftOut.filter((file) => !isMarker(file))].flatMap(foldersOf),
  )
  const named = new Set<string>()
  return (files[role] ?? []).flatMap((file) => {
    const folder = isMarker(file) ? undefined : foldersOf(file).find((each) => !mixed.has(each))
    if (folder === undefined) return file.name
    if (named.has(folder)) return []
    named.add(folder)
    return folder
  })
}

/** Each table with its folder's markers, among which may be a log that says which parts count. */
export function withMarkers({ files, leftOut = [] }: State): State['files'] {
  const tables = Object.entries(files).map(([role, parts]) => {
    const folders = new Set(role === 'baseline' ? [] : parts.flatMap(foldersOf))
    const markers = leftOut.filter((file) => isMarker(file) && folders.has(foldersOf(file)[0]))
    return [role, [...parts, ...markers]]
  })
  return Object.fromEntries(tables)
}

/** A folder or a file by its path, and several of them as a list. */
export function tableName(state: State, role: Role): string {
  const paths = pathsOf(state, role)
  return paths.length === 1 ? paths[0] : listed(paths)
}
