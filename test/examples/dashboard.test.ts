// The example app, built from the packed tarball with no configuration, and used in Chromium.
import { execFileSync } from 'node:child_process'
import { cpSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { build, type PreviewServer, preview } from 'vite'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { evaluateFile } from '../../dist/node.js'
import { inBrowser } from '../support/browser.js'
import { workspace } from '../support/cli.js'

const FILE = 'test/fixtures/faults/binary-id.parquet'
const { folder } = workspace()

function installTarball() {
  const pack = ['pack', '--ignore-scripts', '--silent', '--pack-destination', folder]
  const tarball = execFileSync('npm', pack, { encoding: 'utf8' }).trim().split('\n').at(-1)
  const installed = join(folder, 'node_modules/rocsweep')
  mkdirSync(installed, { recursive: true })
  execFileSync('tar', ['-xzf', join(folder, tarball), '-C', installed, '--strip-components=1'])
  const { dependencies } = JSON.parse(readFileSync(join(installed, 'package.json'), 'utf8'))
  for (const name of Object.keys(dependencies)) {
    mkdirSync(join(folder, 'node_modules', name, '..'), { recursive: true })
    symlinkSync(resolve('node_modules', name), join(folder, 'node_modules', name), 'junction')
  }
}

inBrowser('the dashboard', (browser) => {
  let server: PreviewServer
  beforeAll(async () => {
    for (const name of ['index.html', 'main.ts', 'package.json'])
      cpSync(join('examples/dashboard', name), join(folder, name))
    installTarball()
    const config = { root: folder, configFile: false, logLevel: 'error' } as const
    await build(config)
    server = await preview({ ...config, preview: { host: '127.0.0.1', port: 0 } })
  }, 120_000)
  afterAll(() => server?.close())

  async function drop(page, name, bytes) {
    const dataTransfer = await page.evaluateHandle(
      ([name, bytes]) => {
        const transfer = new DataTransfer()
        transfer.items.add(new File([new Uint8Array(bytes)], name))
        return transfer
      },
      [name, [...bytes]],
    )
    await page.dispatchEvent('#drop', 'drop', { dataTransfer })
  }

  test('draws a dropped Parquet file, and moves its threshold', async () => {
    const page = await browser().newPage()
    const errors = []
    page.on('pageerror', (error) => errors.push(error))
    const shown = (id) => expect.poll(() => page.textContent(id), { timeout: 30_000 })
    await page.goto(server.resolvedUrls.local[0])

    await drop(page, 'wrong.csv', Buffer.from('a,b\n1,2\n'))
    await shown('#status').toMatch(/wrong\.csv.*label/)

    await drop(page, 'scores.parquet', readFileSync(FILE))
    const { rows, models } = await evaluateFile(FILE, { threshold: 0.25 })
    await shown('#status').toBe(`${rows} rows, ROC AUC ${models[0].rocAuc.toFixed(4)}`)
    expect(await page.locator('#plots svg').count()).toBe(2)

    const dot = () => page.locator('#plots circle').first().getAttribute('cx')
    const before = Number(await dot())
    await page.locator('#threshold').fill('0.25')
    const { tp, fn, fp } = models[0].operatingPoint
    await shown('#counts').toBe(`From 0.250: ${tp} caught, ${fn} missed, ${fp} false alarms`)
    expect(Number(await dot())).toBeGreaterThan(before)
    expect(errors).toEqual([])
  })
})
