// The standard CSV's rows in other formats, written on first use.
import { cachedFile, dataFile } from './cache.js'
import { benchPath, python, run } from './process.js'

const GENERATOR = 'write_formats.py'

/** `name` is one that write_formats.py knows. */
export const convertedFile = (name, rows) =>
  cachedFile(GENERATOR, `${rows}-${name}`, (path) =>
    run(python, [benchPath(GENERATOR), dataFile('scores.csv', rows), name, path]),
  )
