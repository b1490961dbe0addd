// Picks the files that hold a table's rows from those that a page is given. It runs on the main
// thread, which can read a table's log in every browser.

import { RocsweepError } from '../../errors.js'
import { printable } from '../../text.js'
import { emptyFolder, inPartOrder, isData } from '../folders.js'
import { isGzipped, type Tree } from '../logs/listing.js'
import { committed, isLogFile } from '../table-log.js'
import type { Part } from './protocol.js'

/**
 * A browser gives a path to the files of a chosen folder. For a dropped one, a page renames them.
 */
export function pathOf(blob: Blob): string {
  const { name = '', webkitRelativePath } = blob as Partial<File>
  return webkitRelativePath || name
}

export function unreadable(name: string, cause: unknown): RocsweepError {
  const message = `Cannot read ${printable(name)}. If it is a folder, choose the files in it; if it has changed, choose it again.`
  return new RocsweepError('IO_ERROR', message, { cause, file: name })
}

const parentOf = (path: string) => path.slice(0, Math.max(0, path.lastIndexOf('/')))

async function textOf(name: string, blob: Blob): Promise<string> {
  const buffer = await blob.arrayBuffer().catch((cause) => Promise.reject(unreadable(name, cause)))
  if (!isGzipped(new Uint8Array(buffer))) return new TextDecoder().decode(buffer)
  const unpacked = new Blob([buffer]).stream().pipeThrough(new DecompressionStream('gzip'))
  // Empty text counts as a damaged log, but only if the log needs this file.
  return new Response(unpacked).text().catch(() => '')
}

async function treeOf(blobs: ReadonlyMap<string, Blob>): Promise<Tree> {
  const folders = new Map<string, Set<string>>()
  const texts = new Map<string, string>()
  for (const [name, blob] of blobs) {
    for (let path = name, folder = parentOf(path); folder; path = folder, folder = parentOf(path))
      folders.set(folder, (folders.get(folder) ?? new Set()).add(path.slice(folder.length + 1)))
    if (isLogFile(name)) texts.set(name, await textOf(name, blob))
  }
  return {
    parentOf: (path) => parentOf(path) || undefined,
    isFolder: (path) => folders.has(path),
    namesIn: (path) => folders.get(path) ?? new Set(),
    sizeOf: (path) => blobs.get(path)?.size ?? 0,
    textOf: (path) => texts.get(path) ?? '',
  }
}

/**
 * Drops the files that are not data. A path's first folder was chosen, so its name is not tested.
 */
function dataIn(parts: readonly Part[]): Part[] {
  const chosen = new Map<string | Part, Part[]>()
  for (const part of parts) {
    const key = /^(\/*[^/]+)\//.exec(part.name)?.[1] ?? part
    if (!chosen.has(key)) chosen.set(key, [])
    chosen.get(key)?.push(part)
  }
  return [...chosen].flatMap(([folder, files]) => {
    if (typeof folder !== 'string') return files
    const within = ({ name }: Part) => name.slice(folder.length + 1)
    const data = files.filter((file) => within(file).split('/').every(isData))
    if (data.length === 0) throw emptyFolder(folder)
    return inPartOrder(data, within)
  })
}

/** `beside` are files that are not to be read, but that a log may list. */
export async function tableParts(parts: Part[], beside: readonly Blob[]): Promise<Part[]> {
  if (parts.length === 1) return parts
  const blobs = [...beside, ...parts.map(({ blob }) => blob)]
  const tree = await treeOf(new Map(blobs.map((blob) => [pathOf(blob), blob])))
  return committed(dataIn(parts), tree, ({ name }) => [name], false)
}
