// The files that Spark's streaming sink has committed. Its log has a file for each batch.

import { Doubt, holds, type Listing, linesOf, missingFile, type Tree } from './listing.js'

export const STREAM_BATCH = /^\d+(?:\.compact)?$/

/** The latest first. A compact batch repeats all those before it. */
function* batchesIn(names: ReadonlySet<string>): Generator<string> {
  const last = [...names]
    .filter((name) => STREAM_BATCH.test(name))
    .reduce((most, name) => Math.max(most, Number.parseInt(name, 10)), -1)
  if (last < 0) throw new Doubt('nothing has been committed to it')
  for (let batch = last; batch >= 0; batch--) {
    if (names.has(`${batch}.compact`)) return yield `${batch}.compact`
    if (!names.has(`${batch}`)) throw new Doubt(`its log lacks batch ${batch}`)
    yield `${batch}`
  }
}

/** The log's paths are absolute, and the folder may have moved, so only their ends are matched. */
function pathWithin(tree: Tree, folder: string, uri: string): string {
  const steps = decodeURIComponent(uri).split('/')
  const path = steps
    .map((_, count) => steps.slice(-1 - count).join('/'))
    .find((end) => holds(tree, folder, end))
  if (path === undefined) throw missingFile(steps[steps.length - 1])
  return path
}

export function streamListing(tree: Tree, folder: string): Listing {
  const log = `${folder}/_spark_metadata`
  const listing: Listing = new Map()
  for (const batch of batchesIn(tree.namesIn(log))) {
    const [version, ...lines] = linesOf(tree.textOf(`${log}/${batch}`))
    const entries: { path: string; action: string }[] = lines.map((line) => JSON.parse(line))
    if (version?.trim() !== 'v1' || entries.some(({ action }) => action !== 'add'))
      throw new Doubt(`batch ${batch} of its log has an unknown form`)
    for (const { path } of entries) listing.set(pathWithin(tree, folder, path), undefined)
  }
  return listing
}
