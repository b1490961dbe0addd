import { RocsweepError } from '../../errors.js'
import { printable } from '../../text.js'

const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file or folder. Check the path',
  EACCES: 'permission is denied',
  EPERM: 'permission is denied',
  EISDIR: 'it is a folder',
  ENOTDIR: 'part of the path is not a folder',
  EEXIST: 'a file of that name is in the way',
  EROFS: 'the disk is read-only',
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk is full, as far as your quota goes',
  EFBIG: 'the disk is full, as far as the limit on file size goes',
  EMFILE: 'too many files are open. Raise the limit with ulimit -n',
  ENFILE: 'too many files are open on this machine',
}

/** Runs `action`, and turns a failure of the system into a sentence. */
export function attempt<Result>(
  verb: string,
  path: string,
  action: () => Result,
  remedy = '',
): Result {
  try {
    return action()
  } catch (error) {
    throw ioError(verb, path, error, remedy)
  }
}

/** Loading a reader or starting a thread needs a file handle too, outside any `attempt`. */
export function isOutOfHandles(error: unknown): boolean {
  const { code, cause } = Object(error) as NodeJS.ErrnoException
  return code === 'EMFILE' || code === 'ENFILE' || (cause !== undefined && isOutOfHandles(cause))
}

export function ioError(verb: string, path: string, error: unknown, remedy = ''): RocsweepError {
  const { code = '', message } = error as NodeJS.ErrnoException
  const sentence = `Cannot ${verb} ${printable(path)}: ${CAUSES[code] ?? printable(message)}. ${remedy}`
  return new RocsweepError('IO_ERROR', sentence.trim(), { cause: error, file: path })
}
