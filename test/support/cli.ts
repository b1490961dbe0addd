import { spawnSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { afterAll, expect } from 'vitest'
import { runInProcess } from './in-process.js'

export const CLI = resolve('dist/cli.cjs')

/** A folder that lasts as long as the test file, and the built CLI run inside it. */
export function workspace() {
  const folder = mkdtempSync(join(tmpdir(), 'rocsweep-test-'))
  afterAll(() => rmSync(folder, { recursive: true, force: true }))

  function write(name: string, content: string | Uint8Array) {
    const path = join(folder, name)
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, content)
    return path
  }
  const run = (args: string[], input?: string | Uint8Array) =>
    input === undefined && !args.includes('-') ? runInProcess(args, folder) : spawn(args, input)
  const spawn = (args: string[], input?: string | Uint8Array) =>
    spawnSync(process.execPath, [CLI, ...args], {
      cwd: folder,
      input,
      encoding: 'utf8',
      maxBuffer: 1 << 30,
    })

  function report(args: string[], input?: string | Uint8Array) {
    const { status, stdout, stderr } = run([...args, '--json'], input)
    expect(status, stderr).toBe(0)
    return JSON.parse(stdout)
  }

  /** The one line that a refused run prints. */
  function refusal(args: string[], input?: string | Uint8Array) {
    const { status, stdout, stderr } = run(args, input)
    expect({ status, stdout }).toEqual({ status: 2, stdout: '' })
    expect(stderr.trimEnd().split('\n'), stderr).toHaveLength(1)
    return stderr.trimEnd().replace('rocsweep: ', '')
  }

  return { folder, write, run, spawn, report, refusal }
}
