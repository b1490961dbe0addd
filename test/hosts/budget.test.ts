import { describe, expect, it, vi } from 'vitest'
import { budgetOf } from '../../src/hosts/node/budget.js'

const machine = vi.hoisted(() => ({ files: {} as Record<string, string> }))

vi.mock('node:os', () => ({ availableParallelism: () => 64 }))
vi.mock('node:fs', () => ({
  readFileSync(path: string) {
    if (path in machine.files) return `${machine.files[path]}\n`
    throw new Error(`ENOENT: ${path}`)
  },
}))

const v2 = (group: string, max: string) => ({ [`/sys/fs/cgroup${group}/cpu.max`]: max })
const v1 = (group: string, quota: number) => ({
  [`/sys/fs/cgroup/cpu${group}/cpu.cfs_quota_us`]: `${quota}`,
  [`/sys/fs/cgroup/cpu${group}/cpu.cfs_period_us`]: '50000',
})

function threadsWith(groups: string, files: object, threads?: number): number {
  machine.files = { '/proc/self/cgroup': groups, ...files }
  return budgetOf({ memory: '64G', threads }).threads
}

describe('the default number of threads on 64 cores', () => {
  it.each([
    ['a v2 quota', '0::/', v2('', '400000 100000'), 4],
    ['no v2 quota', '0::/', v2('', 'max 100000'), 64],
    ['part of a core', '0::/', v2('', '25000 100000'), 1],
    ['two and a half cores', '0::/', v2('', '250000 100000'), 2],
    ['a quota above the cores', '0::/', v2('', '9900000 100000'), 64],
    [
      'a lower quota on a parent',
      '0::/pod/a:b',
      { ...v2('/pod/a:b', '800000 100000'), ...v2('/pod', '300000 100000') },
      3,
    ],
    [
      'a v1 quota',
      '3:cpuset:/\n2:cpu,cpuacct:/job\n0::/',
      { ...v1('', -1), ...v1('/job', 1e5) },
      2,
    ],
    ['a v1 group mounted as the root', '2:cpuacct,cpu:/docker/f00', v1('', 150_000), 3],
    ['no v1 quota', '1:cpu:/', v1('', -1), 64],
    ["another controller's group", '3:cpuset:/job\n1:cpu:/', v1('/job', 50_000), 64],
  ])('with %s', (_, groups, files, threads) => {
    expect(threadsWith(groups, files)).toBe(threads)
  })

  it('is 64 on a platform without cgroups', () => {
    machine.files = {}
    expect(budgetOf({ memory: '64G' }).threads).toBe(64)
  })

  it('gives way to the option', () => {
    expect(threadsWith('0::/', v2('', '100000 100000'), 6)).toBe(6)
  })
})
