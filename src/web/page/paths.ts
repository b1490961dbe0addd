// The paths that stand for the visitor's files. A file from a folder has its relative path as its name.

import type { Role, State } from './state.js'

/** As on the command line: a marker, a checksum, or a file in a folder of those. */
export function isMarker({ name }: File): boolean {
  const segments = name.split('/')
  return segments.slice(segments.length > 1 ? 1 : 0).some((each) => /^(\.|_[^=]*$)/.test(each))
}

function foldersOf({ name }: File): string[] {
  return Array.from(name.matchAll(/\//g), ({ index }) => name.slice(0, index))
}

/** A folder stands for its files, unless some of them have another role. */
export function pathsOf({ files, leftOut = [] }: State, role: Role): string[] {
  const others = Object.entries(files).flatMap(([name, each]) => (name === role ? [] : each))
  const mixed = new Set(
    [...others, ...leftOut.filter((file) => !isMarker(file))].flatMap(foldersOf),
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
