import { closeSync, fstatSync, openSync, read, readSync } from 'node:fs'
import type { OpenSource } from '../pipeline/host.js'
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
  const status = attempt('read', name, () => fstatSync(file))
  if (!status.isFile() || isStandardInput)
    return { name, close, read: (into) => readPipe(file, into, name) }

  const readAt = (into: Uint8Array, position: number | null) =>
    attempt('read', name, () => readSync(file, into, 0, Math.min(into.length, 1 << 30), position))
  return {
    name,
    path,
    size: status.size,
    close,
    read: async (into) => readAt(into, null),
    async slice(start, end) {
      const bytes = new Uint8Array(Math.max(0, Math.min(end, status.size) - start))
      let filled = 0
      for (let count = -1; filled < bytes.length && count !== 0; filled += count) {
        count = readAt(bytes.subarray(filled), start + filled)
      }
      return bytes.subarray(0, filled)
    },
  }
}
