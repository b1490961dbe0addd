// From the files that a page is given to those that hold the rows. It runs on the main thread,
// which can read a table's log in every browser.

import { RocsweepError } from '../../errors.js'
import { printable } from '../../text.js'
import { committed, emptyFolder, inPartOrder, isData } from '../folders.js'
import { isLogFile, logFinder, type Tree } from '../table-log.js'
import type { Part } from './protocol.js'

/** A browser gives a path to the files of a chosen folder. For a dropped one, a page renames them. */
export function pathOf(blob: Blob): string {
  const { name = '', webkitRelativePath } = blob as Partial<File>
  return webkitRelativePath || name
}

export function unreadable(name: string, cause: unknown): RocsweepError {
  const message = `Cannot read ${printable(name)}. If it is a folder, choose the files in it; if it has changed, choose it again.`
  return new RocsweepError('IO_ERROR', message, { cause, file: name })
}

const parentOf = (path: string) => path.slice(0, Math.max(0, path.lastIndexOf('/')))

async function treeOf(parts: readonly Part[]): Promise<Tree> {
  const folders = new Map<string, Set<string>>()
  const texts = new Map<string, string>()
  for (const { name, blob } of parts) {
    for (let path = name, folder = parentOf(path); folder; path = folder, folder = parentOf(path))
      folders.set(folder, (folders.get(folder) ?? new Set()).add(path.slice(folder.length + 1)))
    if (!isLogFile(name)) continue
    texts.set(name, await blob.text().catch((cause) => Promise.reject(unreadable(name, cause))))
  }
  return {
    parentOf: (path) => parentOf(path) || undefined,
    has: (folder, name) => folders.has(`${folder}/${name}`),
    namesIn: (folder, name) => [...(folders.get(`${folder}/${name}`) ?? [])],
    textOf: (...steps) => texts.get(steps.join('/')) ?? '',
  }
}

/** A path's first folder is the one that was chosen. Only what lies within it can be passed over. */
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

export async function tableParts(parts: Part[]): Promise<Part[]> {
  if (parts.length === 1) return parts
  const logOf = logFinder(await treeOf(parts))
  return committed(dataIn(parts), ({ name }) => logOf(name), false)
}
