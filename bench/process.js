import { spawnSync } from 'node:child_process'
import { fileURLToPath } from 'node:url'

export const python = process.env.PYTHON ?? 'python3'

export const benchPath = (relative) => fileURLToPath(new URL(relative, import.meta.url))

/** Runs a command to its end, and gives its output and its wall-clock time. */
export function run(command, args, env = {}) {
  const start = performance.now()
  const child = spawnSync(command, args, { encoding: 'utf8', env: { ...process.env, ...env } })
  const milliseconds = performance.now() - start
  if (child.status !== 0) {
    const reason = child.error?.message ?? (child.stderr || `Ended by ${child.signal}.`)
    throw new Error(`${command} ${args.join(' ')} failed:\n${reason}`)
  }
  return { stdout: child.stdout, stderr: child.stderr, milliseconds }
}

export const runForJson = (command, args, env) => JSON.parse(run(command, args, env).stdout)
