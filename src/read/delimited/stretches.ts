// Cuts a plain file into chunks (see chunks.ts) without reading it, so that each thread can read
// its own. This assumes that no cut falls inside quotes. The thread that reads a stretch checks
// that at its end, which is also the start of the next.

import { LF, type Scanner, SPACE, type Syntax } from '../../backend/scanner.js'
import { wrongGuess } from '../faults.js'
import type { PlainFile } from '../source.js'
import type { Batch, Piece } from '../table.js'
import { CHUNK_BYTES, hasQuote, linesEnd } from './chunks.js'

const FIRST_WINDOW_BYTES = 1 << 10
/**
 * Stretches go out in groups, to save messages. The last groups are small, so that threads finish
 * together.
 */
const GROUP = { most: 4, shareOfRest: 1 / 8 }

interface WithText {
  format: string
  text: Uint8Array
}

export interface StretchJob<Job extends WithText = WithText> {
  format: 'stretch'
  path: string
  identity: string
  start: number
  end: number
  /** The job that the stretch becomes once it is read. */
  shape: Omit<Job, 'text'>
}

/** Whether a text's first lines give no reason to doubt the guess. */
export function suitsStretches(head: Uint8Array, syntax: Syntax, scanner: Scanner): boolean {
  // Runs of spaces are squeezed into the memory that a stretch is read to.
  if (syntax.delimiter === SPACE) return false
  if (!hasQuote(head)) return true
  const { ends, lines } = scanner.findFields(head, syntax)
  return ends.filter((position) => head[position] !== syntax.delimiter).length === lines
}

/** `file` is the one at `job.path`. The scanner's next text overwrites this one. */
export function readStretch<Job extends WithText>(
  job: StretchJob<Job>,
  file: PlainFile,
  scanner: Scanner,
): Job {
  const memory = scanner.textMemory()
  let length = job.end - job.start
  // The file has shrunk.
  if (file.readAt(memory.subarray(0, length), job.start) < length) throw wrongGuess()
  if (memory[length - 1] !== LF) memory[length++] = LF
  return { ...job.shape, text: memory.subarray(0, length) } as Job
}

/** Where each chunk ends, from a look at its last bytes. */
function* endsOf(file: PlainFile, size: number): Generator<number> {
  let window = new Uint8Array(FIRST_WINDOW_BYTES)
  let start = file.position()
  while (size - start >= CHUNK_BYTES) {
    const from = start + CHUNK_BYTES - window.length
    const length = linesEnd(window.subarray(0, file.readAt(window, from)))
    if (length > 0) {
      start = from + length
      yield start
    } else if (window.length < CHUNK_BYTES) window = new Uint8Array(4 * window.length)
    else throw wrongGuess()
  }
  // The file has grown, or its file system does not know its size.
  if (file.readAt(window, size) > 0) throw wrongGuess()
  if (start < size) yield size
}

export async function* stretchesOf<Job extends WithText>(
  file: PlainFile,
  size: number,
  shape: Omit<Job, 'text'>,
  loadText: (job: Job, scanner: Scanner) => Batch,
  scanner: () => Scanner,
): AsyncGenerator<Piece> {
  const { path, identity } = file
  let start = file.position()
  // The first goes alone: other threads wait for its rows to fix the cuts.
  let leftInGroup = 1
  for (const end of endsOf(file, size)) {
    const job: StretchJob<Job> = { format: 'stretch', path, identity, start, end, shape }
    const goesWithNext = --leftInGroup > 0 && end < size
    const load = () => loadText(readStretch(job, file, scanner()), scanner())
    yield { job, load, goesWithNext, end }
    leftInGroup ||= Math.min(
      GROUP.most,
      Math.ceil(((size - end) / CHUNK_BYTES) * GROUP.shareOfRest),
    )
    start = end
  }
}
