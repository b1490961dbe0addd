import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { type Browser, chromium } from 'playwright-core'
import { afterAll, beforeAll, describe } from 'vitest'

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable']
const MAC_CHROME = '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome'

const onPath = (process.env.PATH ?? '')
  .split(delimiter)
  .flatMap((folder) => NAMES.map((name) => join(folder, name)))
const executablePath = [process.env.CHROMIUM ?? '', ...onPath, MAC_CHROME].find(existsSync)

/** Tests that need Chromium. Without one they are skipped aloud, unless REQUIRE_BROWSER is set. */
export function inBrowser(title: string, define: (browser: () => Browser) => void) {
  if (!executablePath) {
    const reason = 'no Chromium was found on PATH or in $CHROMIUM'
    if (process.env.REQUIRE_BROWSER) throw new Error(`Browser tests are required, but ${reason}.`)
    process.stderr.write(`Skipping "${title}": ${reason}.\n`)
  }
  describe.runIf(executablePath)(title, () => {
    let browser: Browser
    beforeAll(async () => {
      browser = await chromium.launch({ executablePath, args: ['--disable-quic'] })
    })
    afterAll(() => browser?.close())
    define(() => browser)
  })
}

/** A report, without what differs between the page and the command line: last digits, and how options are named. */
export const comparable = (report: unknown) =>
  JSON.parse(
    JSON.stringify(report, (_, value) => {
      if (typeof value === 'string') return value.replace(/“[^”]+”|--[a-z][a-z-]+/g, 'OPTION')
      return typeof value === 'number' ? Number(value.toPrecision(12)) : value
    }),
  )
