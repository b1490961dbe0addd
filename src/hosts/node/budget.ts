// Shares the memory budget among threads, and between stored rows and readers.

import { readFileSync } from 'node:fs'
import { availableParallelism, totalmem } from 'node:os'
import { parseSize } from '../../options/declare.js'

const MEGABYTE = 1 << 20

/** A thread's heap and kernel scratch. The first FREE_THREADS are not charged for it. */
const THREAD_BYTES = 48 * MEGABYTE
const FREE_THREADS = 2
/** Heaps and scratch grow by this much in long work, such as a join or listing groups. */
const GROWTH_BYTES = 128 * MEGABYTE
const STORE_SHARE = 0.6
const READER_SHARE = 0.35
const MIN_READER_BYTES = 24 * MEGABYTE
/** A result takes the readers' share once they are done. V8's heap has its own limit too. */
const MIN_RESULT_BYTES = 24 * MEGABYTE
const MAX_RESULT_BYTES = 1536 * MEGABYTE

export interface Budget {
  threads: number
  /** For each thread. */
  storeBytes: number
  readerBytes: number
  /** For a result that is returned whole. */
  resultBytes: number
}

/** Half of what the machine, or the container, has. */
function defaultMemory(): number {
  return Math.min(totalmem(), process.constrainedMemory() || Infinity) / 2
}

/** Empty where the platform or the container has no such file. */
function readSetting(path: string): string {
  try {
    return readFileSync(path, 'utf8')
  } catch {
    return ''
  }
}

/** In cores. Without a limit, the quota is `max` in cgroup v2 and -1 in v1. */
function readQuota(group: string, isV2: boolean): number {
  const [quota, period] = isV2
    ? readSetting(`/sys/fs/cgroup${group}/cpu.max`).split(' ')
    : ['quota', 'period'].map((name) =>
        readSetting(`/sys/fs/cgroup/cpu${group}/cpu.cfs_${name}_us`),
      )
  const cores = Number(quota) / Number(period)
  return cores > 0 ? cores : Infinity
}

/** The machine's cores, or the container's CPU quota rounded down. Node 20 ignores the quota. */
function usableCores(): number {
  let cores = availableParallelism()
  const groups = readSetting('/proc/self/cgroup').matchAll(/^\d+:([^:\n]*):(.*)$/gm)
  for (const [, controllers, path] of groups) {
    const isV2 = controllers === ''
    if (!isV2 && !controllers.split(',').includes('cpu')) continue
    // Every ancestor's limit binds too, and a container may see its own group mounted as the root.
    const names = path.replace(/\/$/, '').split('/')
    for (let depth = names.length; depth > 0; depth--)
      cores = Math.min(cores, readQuota(names.slice(0, depth).join('/'), isV2))
  }
  return Math.max(1, Math.floor(cores))
}

export function budgetOf(options: { memory?: number | string; threads?: number }): Budget {
  const memory = options.memory === undefined ? defaultMemory() : parseSize(options.memory)
  const affordable = FREE_THREADS + Math.floor(memory / 2 / THREAD_BYTES)
  const threads = Math.min(options.threads ?? usableCores(), affordable)
  const each = (memory - Math.max(0, threads - FREE_THREADS) * THREAD_BYTES) / threads
  return {
    threads,
    resultBytes: Math.max(MIN_RESULT_BYTES, Math.min(memory * READER_SHARE, MAX_RESULT_BYTES)),
    storeBytes: Math.max(each / 2, each - GROWTH_BYTES / threads) * STORE_SHARE,
    readerBytes: Math.max(MIN_READER_BYTES, each * READER_SHARE),
  }
}
