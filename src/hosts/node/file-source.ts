import { closeSync, fstatSync, openSync, read, readSync } from 'node:fs'
import type { OpenSource } from '../../table/input.js'
import { attempt, ioError } from './io-error.js'

export const STANDARD_INPUT = '-'

/** Waits without blocking, so that signals and other threads are heard meanwhile. */
async function readPipe(file: number, into: Uint8Array, name: string): Promise<number> {
  while (true) {
    try {
      return await new Promise<number>((resolve, reject) =>
        read(file, into, 0, into.length, null, (error, count) =>
          error ? reject(error) : resolve(count),
        ),
      )
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException
      // Windows reports the end of a pipe as an error, and an empty non-blocking pipe is EAGAIN.
      if (code === 'EOF') return 0
      if (code !== 'EAGAIN') throw ioError('read', name, error)
      await new Promise((resolve) => setTimeout(resolve, 1))
    }
  }
}

export function openFile(path: string): OpenSource {
  const isStandardInput = path === STANDARD_INPUT
  const name = isStandardInput ? 'standard input' : path
  const file = isStandardInput ? 0 : attempt('read', name, () => openSync(path, 'r'))
  const close = () => isStandardInput || closeSync(file)
  // On Windows, a file's id is too long for a number.
  const status = attempt('read', name, () => fstatSync(file, { bigint: true }))
  const size = Number(status.size)
  if (!status.isFile() || isStandardInput)
    return { name, close, read: (into) => readPipe(file, into, name) }

  const readSome = (into: Uint8Array, position: number | null) =>
    attempt('read', name, () => readSync(file, into, 0, Math.min(into.length, 1 << 30), position))
  function readAt(into: Uint8Array, position: number): number {
    let filled = 0
    for (let count = -1; filled < into.length && count !== 0; filled += count) {
      count = readSome(into.subarray(filled), position + filled)
    }
    return filled
  }
  const identity = `${status.dev}:${status.ino}`
  let bytesRead = 0
  return {
    name,
    size,
    file: { path, identity },
    plain: { path, identity, position: () => bytesRead, readAt },
    close,
    async read(into) {
      const count = readSome(into, null)
      bytesRead += count
      return count
    },
    async slice(start, end) {
      // Not zeroed first: only what has been read is given out.
      const { buffer } = Buffer.allocUnsafeSlow(Math.max(0, Math.min(end, size) - start))
      const bytes = new Uint8Array(buffer)
      return bytes.subarray(0, readAt(bytes, start))
    },
  }
}
