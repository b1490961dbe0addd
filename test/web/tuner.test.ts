import { readFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import type { BrowserContextOptions, Page } from 'playwright-core'
import { afterEach, expect, test } from 'vitest'
import { comparable, inBrowser } from '../support/browser.js'
import { workspace } from '../support/cli.js'
import { noise } from '../support/noise.js'

const { folder, write, report } = workspace()
const PAGE = pathToFileURL(resolve('dist/web/index.html')).href
const EXAMPLE = [
  resolve('examples/breast-cancer.csv'),
  '--score',
  'logistic',
  '--score',
  'forest',
  '--ci',
  'delong',
]
const PHONE = { viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true }
const patiently = { timeout: 20_000 }

function scoresFile(name: string, rows: number): string {
  const lines = Array.from({ length: rows }, (_, row) => {
    const label = +(noise(row + 0.5) < 0.1)
    return `${label},${noise(row) ** (label ? 0.4 : 3)},${1 + (row % 50)}\n`
  })
  return write(name, `label,score,amount\n${lines.join('')}`)
}

inBrowser('the results in the page', (browser) => {
  let page: Page
  let errors: string[]
  const textOf = (selector: string) => page.locator(selector).innerText()
  const threshold = () => page.inputValue('#threshold')

  async function start(options: BrowserContextOptions = {}) {
    page = await browser().newPage({ viewport: { width: 1280, height: 1400 }, ...options })
    page.setDefaultTimeout(patiently.timeout)
    errors = []
    page.on('pageerror', (error) => errors.push(error.message))
  }
  async function open(file?: string) {
    await page.goto(PAGE)
    await (file ? page.setInputFiles('#file', file) : page.click('#example'))
    await page.locator('#results').waitFor()
  }
  async function downloaded(name: string) {
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.click(`[data-download="${name}"]`),
    ])
    return readFileSync(await download.path(), 'utf8')
  }
  async function expectJsonOf(flags: string[]) {
    const saved = JSON.parse(await downloaded('report.json'))
    expect(comparable(saved)).toEqual(comparable(report(flags)))
  }
  async function dotOf(model: number) {
    await page.locator('#plot-precision-recall svg').scrollIntoViewIfNeeded()
    const { x, y, width, height } = (await page
      .locator(`#plot-precision-recall [data-marks="${model}"]`)
      .boundingBox()) as DOMRect
    return { x: x + width / 2, y: y + height / 2 }
  }
  async function finger() {
    const device = await page.context().newCDPSession(page)
    const lift = () =>
      device.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] })
    async function slide(x: number, y: number, across: number, down: number) {
      for (let step = 0; step <= 6; step++) {
        const touchPoints = [{ x: x + (across * step) / 6, y: y + (down * step) / 6 }]
        await device.send('Input.dispatchTouchEvent', {
          type: step ? 'touchMove' : 'touchStart',
          touchPoints,
        })
      }
    }
    return { slide, lift }
  }
  const scrolled = () => page.evaluate(() => scrollY)
  const rested = () => page.locator('#results:not([data-behind])').waitFor()
  async function thresholds() {
    const flags: string[] = []
    for (const label of ['logistic', 'forest']) {
      await page.selectOption('#model', { label })
      flags.push('--threshold', `${label}=${await threshold()}`)
    }
    return flags
  }
  async function jumpToLowestCost(costFp: string, costFn: string) {
    await page.fill('#costFp', costFp)
    await page.fill('#costFn', costFn)
    await page.selectOption('#aim', 'cost')
    await page.click('#best')
  }
  const lowestCost = (costFp: string, costFn: string) => [
    '--best',
    'cost',
    '--cost-fp',
    costFp,
    '--cost-fn',
    costFn,
  ]

  afterEach(async () => {
    await page.close()
    expect(errors).toEqual([])
  })

  test("after one of two models is tuned, the downloads are the command line's", async () => {
    await start()
    await open()
    await page.selectOption('#model', { label: 'forest' })
    await page.fill('#threshold', '0.3')
    await expectJsonOf([...EXAMPLE, '--threshold', 'forest=0.3'])
    report([...EXAMPLE, '--threshold', 'forest=0.3', '--html', 'two.html', '--figures', 'figures'])
    const words = (markup: string) =>
      markup.replace(/<style.*?<\/style>|<[^>]*>|&nbsp;|&#160;|\s/gs, '')
    const written = (name: string) => words(readFileSync(`${folder}/${name}`, 'utf8'))
    expect(words(await downloaded('report.html'))).toBe(written('two.html'))
    expect(words(await downloaded('roc.svg'))).toBe(written('figures/roc.svg'))
    expect(written('two.html')).toContain(words(await textOf('#summary')))
  })

  test('a jump chooses for every model, follows the costs, and ends when one model is moved', async () => {
    await start()
    await open()
    expect(await page.inputValue('#costFp')).toBe('')
    await jumpToLowestCost('1', '3')
    await page.fill('#costFn', '30')
    await expectJsonOf([...EXAMPLE, ...lowestCost('1', '30')])
    const chosen = await thresholds()
    await page.locator('#slider').press('PageUp')
    const moved = await thresholds()
    expect([moved[1] === chosen[1], moved[3] === chosen[3]]).toEqual([true, false])
    await expectJsonOf([...EXAMPLE, ...moved, '--cost-fp', '1', '--cost-fn', '30'])
  })

  test('a model that flags nothing still does when another is moved', async () => {
    await start()
    await open()
    await jumpToLowestCost('1', '0')
    await expect.poll(threshold, patiently).toBe('flag nothing')
    await page.fill('#threshold', '0.4')
    const flags = ['--threshold', 'logistic=0.4', '--threshold', 'forest=Infinity']
    await expectJsonOf([...EXAMPLE, ...flags, '--cost-fp', '1', '--cost-fn', '0'])
  })

  test('a download at once after a jump is of that jump, with a column of costs too', async () => {
    const file = scoresFile('large.csv', 200_000)
    await start()
    await open(file)
    await jumpToLowestCost('5', 'amount')
    await expectJsonOf([file, '--ci', 'delong', ...lowestCost('5', 'amount')])
  })

  /** Opens a file, and evaluates it with more options from the form. */
  async function openWith(file: string, fill: () => Promise<unknown>) {
    await start()
    await open(file)
    await page.click('#columns')
    await page.locator('#setup').waitFor()
    await page.evaluate(() => {
      for (const group of document.querySelectorAll('details')) group.open = true
    })
    await fill()
    await page.locator('#setup').evaluate((form: HTMLFormElement) => form.requestSubmit())
    await page.locator('#results').waitFor()
  }

  test('the bootstrap, slices and features are concluded again from the stored rows', async () => {
    const file = scoresFile('sliced.csv', 2000)
    const options = { replicates: '200', by: 'amount', features: 'amount', truePrevalence: '0.01' }
    await openWith(file, async () => {
      await page.selectOption('#setup-ci', 'bootstrap')
      for (const [name, text] of Object.entries(options)) await page.fill(`#setup-${name}`, text)
    })
    expect(await textOf('#features')).toContain('amount')
    const flags = [
      file,
      ...'--ci bootstrap --replicates 200 --by amount --features amount --true-prevalence 0.01'.split(
        ' ',
      ),
    ]
    await jumpToLowestCost('1', '50')
    await expectJsonOf([...flags, ...lowestCost('1', '50')])
    await page.fill('#threshold', '0.7')
    await expectJsonOf([...flags, '--threshold', '0.7', '--cost-fp', '1', '--cost-fn', '50'])
  })

  test('a threshold that is chosen on another file follows the costs, and cannot be moved', async () => {
    const [file, other] = [scoresFile('test.csv', 2000), scoresFile('valid.csv', 700)]
    await openWith(file, async () => {
      await page.setInputFiles('#setup-chooseOn', other)
      await page.fill('#setup-best', 'f1')
    })
    await jumpToLowestCost('1', '20')
    await expectJsonOf([file, '--ci', 'delong', '--choose-on', other, ...lowestCost('1', '20')])
    expect(await page.isDisabled('#slider')).toBe(true)
  })

  test('an invalid entry stays as typed, says so, and blocks the downloads', async () => {
    await start()
    await open()
    const button = page.locator('[data-download="report.html"]')
    await page.fill('#costFp', '1')
    await page.fill('#costFn', '9')
    for (const [field, typed, valid, message] of [
      ['#threshold', '0,3', '0.3', /no comma/],
      ['#costFp', '', '1', /Alarm costs: Enter a cost/],
      ['#costFn', '-5', '9', /Miss costs: It must/],
      ['#costFn', 'nosuch', '9', /Miss costs: .*nosuch/],
    ] as const) {
      await page.fill(field, typed)
      await page.focus('#aim')
      await expect.poll(() => textOf('#tuner'), patiently).toMatch(message)
      expect(await page.inputValue(field)).toBe(typed)
      expect(await button.isDisabled()).toBe(true)
      await page.fill(field, valid)
      expect(await button.isDisabled()).toBe(false)
    }
    await expectJsonOf([
      ...EXAMPLE,
      '--threshold',
      'logistic=0.3',
      '--cost-fp',
      '1',
      '--cost-fn',
      '9',
    ])
  })

  test("a click moves nothing, and a drag of a dot moves that dot's model", async () => {
    await start()
    await open()
    await page.fill('#threshold', '0.99')
    await page.locator('#behind').waitFor({ state: 'hidden' })
    const before = await thresholds()
    await page.selectOption('#model', { label: 'logistic' })
    const { x, y } = await dotOf(1)
    await page.mouse.click(x - 150, y + 40)
    for (const button of ['right', 'left'] as const) {
      expect(await threshold()).toBe('0.99')
      await page.mouse.move(x, y)
      await page.mouse.down({ button })
      await page.mouse.move(x - 150, y, { steps: 3 })
      await page.mouse.up({ button })
    }
    const after = await thresholds()
    expect([after[1] === before[1], after[3] === before[3]]).toEqual([true, false])
  })

  test('on a phone, a touch on a plot scrolls, and a dot is dragged with the counts in sight', async () => {
    await start(PHONE)
    await open()
    const { slide, lift } = await finger()
    const { x, y } = await dotOf(0)
    const plotTop = async () => (await page.locator('#plots').boundingBox())?.y as number
    const top = await plotTop()
    await page.touchscreen.tap(x, y)
    await page.touchscreen.tap(x - 150, y + 80)
    expect(await threshold()).toBe('0.5')

    await slide(x, y, -100, -60)
    const counts = page.locator('#readout')
    expect(await counts.innerText()).toContain(`${await textOf('#tp')} caught`)
    expect((await counts.boundingBox())?.y).toBe(0)
    await lift()
    const dragged = await threshold()
    expect(dragged).not.toBe('0.5')
    await page.locator('#behind').waitFor({ state: 'hidden' })
    expect(Math.abs((await plotTop()) - top)).toBeLessThan(2)

    const dot = await dotOf(0)
    const rest = await scrolled()
    await slide(120, dot.y + 100, 10, -120)
    await lift()
    await expect.poll(scrolled, patiently).toBeGreaterThan(rest + 50)
    expect(await threshold()).toBe(dragged)
  })

  test.each([360, 375])(
    'at %i px, a scroll that starts on the slider moves nothing, and a slide or a tap does',
    async (width) => {
      await start({ ...PHONE, viewport: { width, height: 700 } })
      await open()
      await page.click('#best')
      await rested()
      const command = await textOf('#command-text')
      const { slide, lift } = await finger()
      async function onSlider(share: number) {
        await page.locator('#slider').evaluate((each) => each.scrollIntoView({ block: 'center' }))
        const box = (await page.locator('#slider').boundingBox()) as DOMRect
        return [box.x + share * box.width, box.y + box.height / 2] as const
      }
      const chosen = await threshold()
      await slide(...(await onSlider(0.5)), 60, 4)
      await lift()
      const slid = await threshold()
      expect(slid).not.toBe(chosen)
      await page.touchscreen.tap(...(await onSlider(0.999)))
      await expect.poll(threshold, patiently).not.toBe(slid)
      await page.fill('#threshold', '2')
      await rested()
      expect(await textOf('#precision')).toBe('–')
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width)

      await page.click('#best')
      await rested()
      const place = await onSlider(0.2)
      const [rest, stop] = [await scrolled(), await page.inputValue('#slider')]
      await slide(...place, 6, -150)
      await lift()
      await expect.poll(scrolled, patiently).toBeGreaterThan(rest + 50)
      expect(await textOf('#command-text')).toBe(command)
      expect(await page.inputValue('#slider')).toBe(stop)
    },
  )

  test('with no costs, a jump to the lowest cost only asks for them', async () => {
    await start()
    await open()
    await jumpToLowestCost('', '')
    expect(await textOf('#pricing-problem')).toContain('Enter a cost')
    expect(await textOf('#how-set')).toBe('The default threshold.')
    expect(await textOf('#command-text')).not.toContain('--best')
  })

  test('after one model is moved off a rule, the thresholds count as set in unlike ways', async () => {
    await start()
    await open()
    await jumpToLowestCost('1', '5')
    await rested()
    await page.fill('#threshold', '0.99')
    await rested()
    expect(await textOf('#summary')).toContain('set in unlike ways')
    expect(await textOf('#summary')).not.toContain('No rule chose')
    expect(await downloaded('report.html')).toContain('set in unlike ways')
    await page.selectOption('#model', { label: 'forest' })
    expect(await textOf('#how-set')).toContain('Was chosen for the lowest cost')
    await page.fill('#threshold', '0.2')
    await rested()
    expect(await textOf('#summary')).not.toContain('unlike ways')
  })

  test('a threshold that is typed while a cost is being applied is kept', async () => {
    await start()
    await open()
    await jumpToLowestCost('1', '1')
    await rested()
    // In one task, so that the worker cannot answer in between.
    const field = await page.evaluate(() =>
      Object.entries({ costFn: '30', threshold: '0.77' }).map(([id, value]) => {
        const input = Object.assign(document.getElementById(id) as HTMLInputElement, { value })
        if (!input.disabled) input.dispatchEvent(new Event('input'))
        return input.value
      }),
    )
    expect(field).toEqual(['30', '0.77'])
    const saved = JSON.parse(await downloaded('report.json')).models
    const { tp, fp } = report([...EXAMPLE, ...lowestCost('1', '30')]).models[1].operatingPoint
    expect(saved.map(({ operatingPoint }) => operatingPoint)).toMatchObject([
      { threshold: 0.77 },
      { tp, fp },
    ])
  })

  test('an error is marked on its own cost, and on its own model', async () => {
    await start()
    await open(write('text.csv', 'label,score,note\n0,0.1,x\n1,0.9,y\n'))
    const marked = () => page.$$eval('#tuner [aria-invalid=true]', (all) => all.map(({ id }) => id))
    await page.fill('#costFp', '1')
    await page.fill('#costFn', 'note')
    await expect.poll(marked, patiently).toEqual(['costFn'])

    await open()
    await page.fill('#threshold', 'high')
    expect(await marked()).toEqual(['threshold'])
    await page.selectOption('#model', { label: 'forest' })
    expect(await marked()).toEqual([])
    expect(await textOf('#threshold-problem')).toContain('"logistic"')
  })

  test('a redraw keeps the focus', async () => {
    await start()
    await open()
    for (const [at, selector] of ['#log-axis', '#plot-roc button'].entries()) {
      await page.fill('#threshold', `0.${at + 1}`)
      await page.focus(selector)
      await rested()
      expect(await page.locator(`${selector}:focus`).count(), selector).toBe(1)
    }
  })

  test('the results name no flag and no key of the JSON', async () => {
    await start()
    await open()
    await jumpToLowestCost('1', '5')
    await rested()
    const words = await page.locator('#warnings, #summary, #tables').allTextContents()
    expect(words.join()).toContain('“Intervals” bootstrap')
    expect(words.join()).not.toMatch(/--[a-z]|rocAuc/)
  })

  test('a file that only recalibrates is not said to have set the threshold', async () => {
    const [file, other] = [scoresFile('test.csv', 2000), scoresFile('valid.csv', 700)]
    await openWith(file, async () => {
      await page.setInputFiles('#setup-chooseOn', other)
      await page.selectOption('#setup-recalibrate', 'sigmoid')
    })
    const flags = [file, '--ci', 'delong', '--choose-on', other, '--recalibrate', 'sigmoid']
    expect(await textOf('#how-set')).toBe('The default threshold.')
    await page.click('#best')
    await expectJsonOf([...flags, '--best', 'f1'])
    expect(await textOf('#how-set')).toBe('Chosen for the best F1 on valid.csv.')
    await page.fill('#threshold', '0.3')
    await expectJsonOf([...flags, '--threshold', '0.3'])
    expect(await textOf('#how-set')).toContain('set by hand')
    expect(await textOf('#summary')).not.toContain('chosen for')
  })

  test('it tunes without WebAssembly', async () => {
    await start()
    // The worker's script is a blob.
    await page.addInitScript(() => {
      const create = URL.createObjectURL
      URL.createObjectURL = (blob) => {
        const { type } = blob as Blob
        return create(
          type === 'text/javascript'
            ? new Blob(['delete self.WebAssembly;', blob as Blob], { type })
            : blob,
        )
      }
    })
    await open()
    expect(await textOf('#file-facts')).toContain('with JavaScript')
    await page.click('#best')
    await expectJsonOf([...EXAMPLE, '--best', 'f1', '--backend', 'js'])
  })
})
