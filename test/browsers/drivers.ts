// WebKit and Firefox, each behind a WebDriver that listens on loopback alone.

import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { Capabilities, WebDriver } from 'selenium-webdriver'
import { Executor, HttpClient } from 'selenium-webdriver/http/index.js'
import { findFreePort } from 'selenium-webdriver/net/portprober.js'
import { DriverService } from 'selenium-webdriver/remote/index.js'

const HOST = '127.0.0.1'

/** These tests never skip, and never let Selenium download what is missing. */
function program(...names: string[]): string {
  const found = (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap((folder) => names.map((name) => join(folder, name)))
    .find(existsSync)
  if (found) return found
  throw new Error(`${names[0]} is not on PATH. .ci/run shows how to install it.`)
}

/** geckodriver turns off updates, telemetry and safe browsing. These stop the rest. */
const QUIET_FIREFOX = {
  'network.dns.disabled': true,
  'network.trr.mode': 5,
  'network.proxy.type': 0,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'browser.region.update.enabled': false,
  'dom.push.connection.enabled': false,
  'media.gmp-manager.updateEnabled': false,
}

const BROWSERS = {
  WebKit: () => ({
    driver: program('WebKitWebDriver'),
    flags: [`--host=${HOST}`],
    capabilities: {},
  }),
  Firefox: () => ({
    driver: program('geckodriver'),
    flags: [`--host=${HOST}`, '--websocket-port=0'],
    capabilities: {
      'moz:firefoxOptions': {
        binary: program('firefox-esr', 'firefox'),
        args: ['--headless'],
        // Drivers lift the rule that gives each page on disk an origin of its own. Users have it.
        prefs: { ...QUIET_FIREFOX, 'security.fileuri.strict_origin_policy': true },
      },
    },
  }),
}

export const NAMES = Object.keys(BROWSERS) as (keyof typeof BROWSERS)[]

export async function launch(name: keyof typeof BROWSERS): Promise<WebDriver> {
  const { driver, flags, capabilities } = BROWSERS[name]()
  const port = await findFreePort(HOST)
  const args = [...flags, `--port=${port}`]
  const service = new DriverService(driver, { hostname: HOST, port, args })
  const executor = new Executor(new HttpClient(await service.start()))
  const browser = WebDriver.createSession(executor, new Capabilities(capabilities), () =>
    service.kill(),
  )
  await browser.manage().window().setRect({ width: 1280, height: 1000 })
  return browser
}
