// The options of rocsweep/node, as a browser takes them.

import { checkOptions, checkValue, invalidOption, type Rule } from '../../input/options.js'
import { checkTogether } from '../../options/conflicts.js'
import { FILE_RULES } from '../../options/list.js'
import type { FileOptions } from '../../options/types.js'

/** A file, or the parts of one table. */
export type Blobs = Blob | readonly Blob[] | FileList

/** The options that give further files. */
export const SECOND_FILES = ['labels', 'chooseOn', 'train', 'reference', 'baseline'] as const
export type SecondFile = (typeof SECOND_FILES)[number]

/** The options that name a path to write to, each with what to use in a browser instead. */
const PATH_OPTIONS = {
  html: 'The command line writes that report.',
  figures: 'Use rocsweep/plot for SVG text.',
  curves: 'Use plotPoints for points to draw.',
  tempDir: "Rows past memory go to the site's private file system.",
}

export interface BrowserOptions
  extends Omit<FileOptions, SecondFile | keyof typeof PATH_OPTIONS>,
    Partial<Record<SecondFile, Blobs>> {
  /**
   * The most data to hold, in bytes or as `'512M'`. The default is 3/8 of the device's memory, up
   * to 3G.
   */
  memory?: number | string
  /**
   * The most workers to use. The default is one for each core, up to 8, as far as `memory` allows.
   */
  threads?: number
}

/** Unlike `instanceof`, this accepts a file from another frame. */
const tagOf = (value: unknown) => Object.prototype.toString.call(value).slice(8, -1)

export function listOf(blobs: Blobs): Blob[] {
  const isSeveral = Array.isArray(blobs) || tagOf(blobs) === 'FileList'
  return isSeveral ? Array.from(blobs as ArrayLike<Blob>) : [blobs as Blob]
}

const BLOBS: Rule = [
  'a File, a Blob, or one or more of them in an array or a FileList',
  (value) => {
    const blobs = listOf(value as Blobs)
    return blobs.length > 0 && blobs.every((blob) => ['Blob', 'File'].includes(tagOf(blob)))
  },
]

const ONE_BLOB: Rule = [
  'one File or Blob',
  (value) => BLOBS[1](value) && listOf(value as Blobs).length === 1,
]

export function checkRequest(files: Blobs, options: BrowserOptions): void {
  checkValue('files', files, BLOBS)
  const rules = { ...FILE_RULES }
  for (const name of SECOND_FILES) rules[name] = BLOBS
  rules.baseline = ONE_BLOB
  for (const [name, remedy] of Object.entries(PATH_OPTIONS)) {
    if ((options as Record<string, unknown>)?.[name] !== undefined)
      throw invalidOption(`${name} names a path, which a browser cannot write to. ${remedy}`, name)
    delete rules[name]
  }
  checkOptions(options, rules)
  checkTogether(options as FileOptions)
}
