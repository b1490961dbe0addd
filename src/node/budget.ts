// Shares the memory budget among threads, and between stored rows and readers.

import { availableParallelism, totalmem } from 'node:os'
import type { Rule } from '../input/options.js'

const MEGABYTE = 1 << 20
const MIN_MEMORY = 1 << 16
const UNITS = ['', 'k', 'm', 'g', 't']

/** What a thread needs besides data: its heap and the kernels' scratch. The runtime's allowance covers two. */
const THREAD_BYTES = 48 * MEGABYTE
const FREE_THREADS = 2
const STORE_SHARE = 0.6
const READER_SHARE = 0.35
const MIN_READER_BYTES = 24 * MEGABYTE

export interface Budget {
  threads: number
  /** For each thread. */
  storeBytes: number
  readerBytes: number
  /** For rows that must all be held. One thread reads those, and their stored form counts too. */
  heldBytes: number
}

/** Bytes from `268435456`, `256M` or `1.5GiB`, where a unit is a power of 1024. NaN if it is no size. */
export function parseSize(size: unknown): number {
  if (typeof size === 'number') return size
  const [, digits, unit] = /^(\d+(?:\.\d+)?) ?([kmgt]?)(?:i?b)?$/i.exec(String(size).trim()) ?? []
  return Number(digits) * 1024 ** UNITS.indexOf(unit?.toLowerCase())
}

export const SIZE: Rule = [
  'a size of at least 64K, such as 512M or 4G',
  (value) => parseSize(value) >= MIN_MEMORY,
]

/** Half of what the machine, or the container, has. */
function defaultMemory(): number {
  return Math.min(totalmem(), process.constrainedMemory() || Infinity) / 2
}

export function budgetOf(options: { memory?: number | string; threads?: number }): Budget {
  const memory = options.memory === undefined ? defaultMemory() : parseSize(options.memory)
  const affordable = FREE_THREADS + Math.floor(memory / 2 / THREAD_BYTES)
  const threads = Math.min(options.threads ?? availableParallelism(), affordable)
  const each = (memory - Math.max(0, threads - FREE_THREADS) * THREAD_BYTES) / threads
  return {
    threads,
    heldBytes: memory * (1 - READER_SHARE / threads),
    storeBytes: each * STORE_SHARE,
    readerBytes: Math.max(MIN_READER_BYTES, each * READER_SHARE),
  }
}
