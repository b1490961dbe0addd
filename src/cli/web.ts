import { spawn } from 'node:child_process'

const OPENERS: Partial<Record<NodeJS.Platform, string>> = { darwin: 'open', win32: 'explorer.exe' }

/** Opens the page in the default browser, and returns its address in case there is none. */
export function openPage(): string {
  const { href } = new URL('web/index.html', import.meta.url)
  spawn(OPENERS[process.platform] ?? 'xdg-open', [href], { detached: true, stdio: 'ignore' })
    .on('error', () => {})
    .unref()
  return href
}
