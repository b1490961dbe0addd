import { execFileSync } from 'node:child_process'
import { linkSync, mkdirSync, readFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { gzipSync } from 'node:zlib'
import type { Page } from 'playwright-core'
import { afterEach, beforeEach, expect, test } from 'vitest'
import { flagOf } from '../../src/option-names.js'
import { OPTIONS } from '../../src/options/list.js'
import { comparable, inBrowser } from '../support/browser.js'
import { CLI, workspace } from '../support/cli.js'
import { noise } from '../support/noise.js'

const { folder, write } = workspace()
const PAGE = pathToFileURL(resolve('dist/web/index.html')).href
const MARKUP = '<img src=x onerror=alert(1)></title></script>'

const linesOf = (count: number, line: (row: number) => unknown[]) =>
  Array.from({ length: count }, (_, row) => `${line(row).join()}\n`).join('')
const labelOf = (row: number) => +(row % 4 === 0)
const scoreOf = (row: number, seed = 0) =>
  (noise(row + seed) ** (labelOf(row) ? 0.5 : 2)).toFixed(4)
const rowsOf = (seed: number) =>
  linesOf(80, (row) => [
    labelOf(row),
    scoreOf(row, seed),
    scoreOf(row, 500),
    1 + (row % 3),
    'ab'[(row % 7) & 1],
  ])
const HEAD = 'label,score,other,w,g\n'
const scores = write('scores.csv', HEAD + rowsOf(0))

/** Browsers may differ from Node in the last bit of a logarithm. */
const rounded = (json: string) => comparable(JSON.parse(json))

inBrowser("the page's form", (browser) => {
  let page: Page
  let surprises: string[]
  const textOf = (selector: string) => page.locator(selector).innerText()
  const command = async () => (await page.locator('#command-text').textContent()) as string
  const shown = (selector: string) => page.locator(selector).waitFor()
  const focused = () => page.evaluate(() => document.activeElement?.id)
  const tick = (name: string) =>
    page.locator('#setup-scores').getByLabel(name, { exact: true }).check()

  async function click(selector: string, view: string) {
    await page.click(selector)
    await shown(view)
  }
  const evaluate = (view = '#results') => click('#setup [type=submit]', view)
  async function upload(paths: string | string[], view = '#results') {
    await page.setInputFiles('#file', paths)
    await shown(view)
  }
  /** Drops a file or a folder on an element. */
  async function drop(name: string, selector = '.brand') {
    await page.locator(selector).scrollIntoViewIfNeeded()
    const { x, y } = (await page.locator(selector).boundingBox()) as DOMRect
    const session = await page.context().newCDPSession(page)
    const data = { items: [], files: [`${folder}/${name}`], dragOperationsMask: 1 }
    for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
      await session.send('Input.dispatchDragEvent', { type, x: x + 5, y: y + 5, data })
  }
  const roles = () =>
    page.$$eval('#roles select', (all) => all.map((each) => `${each.ariaLabel}: ${each.value}`))
  async function openForm(path = scores) {
    await upload(path)
    await click('#columns', '#setup')
  }
  async function field(name: string) {
    const control = page.locator(`#setup-${name}`)
    await control.evaluate((each) => each.closest('details')?.toggleAttribute('open', true))
    return control
  }
  async function fill(texts: Record<string, string>) {
    for (const [name, text] of Object.entries(texts)) {
      const control = await field(name)
      await control.fill(text)
      await control.blur()
    }
  }
  /** Runs the command that the page shows in a real shell, and returns the report that both give. */
  async function agreedReport() {
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.locator('[data-download="report.json"]').dispatchEvent('click'),
    ])
    const saved = rounded(readFileSync(await download.path(), 'utf8'))
    const script = `rocsweep() { "$NODE" "$CLI" "$@"; }\n${await command()} --json`
    const env = { ...process.env, NODE: process.execPath, CLI }
    expect(saved).toEqual(
      rounded(
        execFileSync('sh', ['-c', script], { cwd: folder, env, encoding: 'utf8', stdio: 'pipe' }),
      ),
    )
    return saved
  }

  beforeEach(async () => {
    page = await browser().newPage({
      viewport: { width: 1280, height: 1000 },
      reducedMotion: 'reduce',
    })
    page.setDefaultTimeout(20_000)
    surprises = []
    page.on('pageerror', (error) => surprises.push(error.message))
    page.on('console', (message) => message.type() === 'error' && surprises.push(message.text()))
    page.on('dialog', (dialog) => surprises.push(dialog.message()))
    await page.goto(PAGE)
  })
  afterEach(async () => {
    await page.close()
    expect(surprises).toEqual([])
  })

  test('every flag has a field, but for those that a browser cannot take', async () => {
    const fields = await page.$$eval('[data-option]', (all) =>
      all.map((each) => each.dataset.option),
    )
    const without = Object.entries(OPTIONS).filter(
      ([name, { help }]) => help && !fields.includes(name),
    )
    expect(without.map(([name]) => flagOf(name)).join(' ')).toBe(
      '--json --format --html --curves --figures --temp-dir --web',
    )
    expect(await page.locator('#setup').textContent()).not.toMatch(/--[a-z]/)
  })

  test('odd names stay text, and survive the shell in the command', async () => {
    const head = `state,${MARKUP},"-it's $HOME \`x\`","two\nlines"\n`
    const rows = linesOf(40, (row) => [
      labelOf(row) ? '-ill' : 'well',
      scoreOf(row),
      scoreOf(row, 99),
      row % 3,
    ])
    await upload(write("-a 'b'\n$c.csv", head + rows), '#setup')
    await tick(MARKUP)
    await tick("-it's $HOME `x`")
    await fill({ label: 'state', positive: '-ill', by: 'lines' })
    await page.press('#setup-by', 'ArrowDown')
    await page.getByRole('option', { name: /lines/ }).click()
    await page.press('#setup-positive', 'Enter')
    await shown('#plot-segments')
    const { models } = await agreedReport()
    expect(models.map(({ score }) => score)).toEqual([MARKUP, "-it's $HOME `x`"])
    expect(await command()).toContain('--by @4 --ci delong')
    expect(await page.locator('img').count()).toBe(0)
  })

  test('an invalid entry stays as typed and blocks, and a new format keeps the other fields', async () => {
    await openForm()
    await fill({ weight: 'w', costFp: '-5', costFn: '3', delimiter: ',' })
    await evaluate('#setup-costFp:focus')
    expect(await textOf('#setup-costFp-problem')).toMatch(/must be a number from 0.*-5/)
    expect(await command()).toBe(
      'rocsweep scores.csv --weight w --cost-fp=-5 --cost-fn 3 --delimiter ,',
    )
    expect(await page.inputValue('#setup-weight')).toBe('w')
  })

  test('with weights it says why there is no paired test, and offers the bootstrap', async () => {
    await openForm()
    await tick('other')
    await fill({ weight: 'w' })
    await evaluate()
    expect(await textOf('#intervals')).toMatch(/no paired test.*weights/)
    await click('#intervals-bootstrap', '#results')
    expect(await command()).toContain('--score score --score other --weight w --ci bootstrap')
    expect(await page.isVisible('#intervals')).toBe(false)
    await agreedReport()
  })

  test('features alone go without intervals, and say so', async () => {
    await upload(write('plain.csv', `a,b\n${linesOf(30, (row) => [row, row % 5])}`), '#setup')
    await fill({ features: 'all' })
    expect(await command()).toBe('rocsweep plain.csv --features all')
    await evaluate()
    expect(await textOf('#intervals')).toContain('need labels and scores')
    await agreedReport()
  })

  test('Back and Forward lose nothing, even across files', async () => {
    await openForm()
    await fill({ threshold: '0.6', costFp: '2', costFn: 'w' })
    await evaluate()
    await page.fill('#threshold', '0.3')
    await page.goBack()
    await shown('#setup')
    expect(await page.inputValue('#setup-threshold')).toBe('0.3')
    await page.goForward()
    await shown('#results')
    const [tuned, facts] = [await command(), await textOf('#file-facts')]
    await click('#columns', '#setup')
    await evaluate()
    expect([await command(), await textOf('#file-facts')]).toEqual([tuned, facts])

    await click('#columns', '#setup')
    await fill({ where: 'g=a' })
    await click('#setup-back', '#results')
    expect(await command()).toBe(tuned)
    await page.goBack()
    await shown('#setup')
    expect(await page.inputValue('#setup-where')).toBe('g=a')
    await page.goForward()

    await click('#another', '#start')
    await upload(write('next.csv', HEAD + rowsOf(7)))
    expect(await command()).toBe('rocsweep next.csv --ci delong')
    await page.goBack()
    await page.goBack()
    await shown('#results')
    expect(await command()).toBe(tuned)
    expect((await agreedReport()).models[0].operatingPoint.threshold).toBe(0.3)
  })

  test('several files are named and given roles, and a marker is shown as left out', async () => {
    const others = ['train.csv', 'valid.csv'].map((name, index) =>
      write(name, HEAD + rowsOf(90 * (index + 1))),
    )
    await upload([scores, ...others, write('_notes.csv', 'x')], '#roles')
    expect(await roles()).toEqual([
      'scores.csv: main',
      'train.csv: train',
      'valid.csv: chooseOn',
      '_notes.csv: leftOut',
    ])
    expect(await textOf('#roles-list > label >> nth=1')).toContain('proposed')
    await click('#roles [type=submit]', '#setup-best:focus')
    expect(await page.isVisible('#error')).toBe(false)
    expect(await textOf('[data-option=best]')).toContain('be best for on valid.csv')
    expect(await textOf('#setup-note')).toContain('Left out: "_notes.csv"')
    await fill({ best: 'f1' })
    await evaluate()
    expect(await command()).toContain('--choose-on valid.csv --train train.csv')
    expect(await textOf('#file-facts')).toContain('Training rows: train.csv.')
    await agreedReport()

    await upload([scores, write('_more.csv', HEAD + rowsOf(5))], '#roles')
    await page.getByLabel('_more.csv').selectOption('main')
    await click('#roles [type=submit]', '#results')
    expect((await agreedReport()).rows).toBe(160)
  })

  test('a folder, chosen or dropped, is walked and named in the command', async () => {
    write('parts/_SUCCESS', '')
    for (const part of [1, 2]) write(`parts/site=${part}/part.csv`, HEAD + rowsOf(part))
    await page.setInputFiles('#folder', `${folder}/parts`)
    await click('#roles [type=submit]', '#results')
    await click('#columns', '#setup')
    await fill({ by: 'site' })
    await evaluate()
    expect(await command()).toBe('rocsweep parts --by site --ci delong')
    await agreedReport()

    await drop('parts')
    await shown('#roles')
    expect(await textOf('#roles-list')).toMatch(/parts\/site=2\/part\.csv.*parts\/_SUCCESS/s)
  })

  test("a folder's log is left out, and still decides which parts count", async () => {
    for (const part of [1, 2]) write(`stream/part-${part}.csv`, HEAD + rowsOf(part))
    const added = { path: `file://${folder}/stream/part-1.csv`, action: 'add' }
    write('stream/_spark_metadata/0', `v1\n${JSON.stringify(added)}`)
    await page.setInputFiles('#folder', `${folder}/stream`)
    await click('#roles [type=submit]', '#results')
    expect((await agreedReport()).rows).toBe(80)
  })

  test('a dropped stream whose log is an empty folder is refused', async () => {
    write('unstarted/part-1.csv', HEAD + rowsOf(1))
    for (const name of ['_spark_metadata', 'day=1']) mkdirSync(`${folder}/unstarted/${name}`)
    await drop('unstarted')
    await shown('#roles')
    expect(await textOf('#roles-list')).not.toContain('day=1')
    await click('#roles [type=submit]', '#error')
    expect(await textOf('#error')).toContain('nothing has been committed')
  })

  test('a part that the log lists can be left out', async () => {
    const added = [1, 2].map((part) => {
      const path = write(`batches/part-${part}.csv`, HEAD + rowsOf(part))
      return JSON.stringify({ path, action: 'add' })
    })
    write('batches/_spark_metadata/0', ['v1', ...added].join('\n'))
    await page.setInputFiles('#folder', `${folder}/batches`)
    await page.getByLabel('batches/part-2.csv').selectOption('leftOut')
    await click('#roles [type=submit]', '#results')
    expect((await agreedReport()).rows).toBe(80)
  })

  test('a labels file with several columns can be added, joined and removed', async () => {
    const truth = write(
      'late.csv',
      `id,note,fraud\n${linesOf(40, (row) => [39 - row, 'x', labelOf(39 - row)])}`,
    )
    await upload(
      write('scored.csv', `id,score\n${linesOf(40, (row) => [row, scoreOf(row)])}`),
      '#setup',
    )
    await (await field('labels')).setInputFiles(truth)
    await shown('[data-option=labels] table')
    await page.click('#setup-label')
    await page.getByRole('option', { name: 'fraud' }).click()
    await fill({ on: 'id' })
    await evaluate()
    await agreedReport()
    await click('#columns', '#setup')
    await page.getByLabel('Remove: Labels file').click()
    expect(await command()).not.toContain('late.csv')
  })

  test('prefixed columns are matched to classes, with segments but not with costs', async () => {
    const rows = 'VF,.1,.8,.1,a\nF,.7,.2,.1,a\nM,.2,.5,.3,b\n'
    await upload(write('classes.csv', `truth,.pred_F,.pred_VF,.pred_M,g\n${rows}`), '#setup')
    await page.check('#setup-multiclass')
    expect(await page.getByLabel('Class of .pred_VF').inputValue()).toBe('VF')
    expect(await page.isVisible('#intervals')).toBe(false)
    await fill({ by: 'g', costFp: '1' })
    await evaluate('#error')
    expect(await textOf('#error')).toContain(
      '“Cost of a false alarm” cannot go with several classes',
    )
    await fill({ costFp: '' })
    await evaluate('#plot-confusion svg')
    expect((await agreedReport()).multiclass.accuracy).toBeCloseTo(2 / 3)
  })

  test('a vector column and a bare matrix are matched to classes by position', async () => {
    const vectors = ['0.7,0.2,0.1', '0.1,0.8,0.1', '0.2,0.2,0.6']
    const records = vectors.map((vector, row) => `{"label":${row},"probability":[${vector}]}`)
    await upload(write('vectors.jsonl', records.join('\n')), '#setup')
    await page.check('#setup-multiclass')
    await evaluate()
    expect((await agreedReport()).multiclass.accuracy).toBe(1)

    await upload(
      [write('proba.csv', vectors.join('\n')), write('y_true.csv', 'y\nb\na\nc\n')],
      '#roles',
    )
    await click('#roles [type=submit]', '#setup')
    await page.check('#setup-multiclass')
    expect(await command()).toContain('--classes a,b,c')
    await fill({ 'class-0': 'b', 'class-1': 'a' })
    await evaluate()
    expect((await agreedReport()).multiclass.accuracy).toBe(1)
  })

  test('400 long names can be searched by keyboard on a phone, and a small number keeps its exponent', async () => {
    await page.setViewportSize({ width: 390, height: 800 })
    const names = Array.from(
      { length: 400 },
      (_, at) => `gradient_boosting_with_calibration_and_all_features_v${at}`,
    )
    const rows = linesOf(8, (row) => [
      labelOf(row),
      ...names.map(() => (row ? row : '1.99122500572e-05')),
    ])
    await upload(write('wide.csv', `label,${names}\n${rows}`), '#setup')
    expect(await textOf('#setup-preview td >> nth=0')).toBe('1.99e-5')
    await page.fill('#setup-search', 'boost v399')
    for (const key of ['Tab', 'Space']) await page.keyboard.press(key)
    await (await field('by')).fill('v398')
    for (const key of ['ArrowDown', 'Enter']) await page.keyboard.press(key)
    await page.getByLabel('Add another: Groups').press('Enter')
    await page.keyboard.type('x')
    expect(await command()).toContain(`--score ${names[399]} --by ${names[398]} --by x`)
    await page.getByLabel('Remove: Groups').first().press('Enter')
    expect(await command()).toContain(`--score ${names[399]} --by x --ci`)
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390)
  })

  test('an error names its line, and focuses the field that mends it in place of a flag', async () => {
    await upload(write('gap.csv', 'label,score\n0,0.1\n1,\n1,0.9\n'), '#error')
    expect(await textOf('#error')).toMatch(/gap\.csv, line 3.*“Leave out rows that lack a value”/)
    expect(await textOf('#error')).not.toContain('--')
    expect(await focused()).toBe('setup-dropMissing')
  })

  test('it asks for the sheet where two fit', async () => {
    await upload(write('book.xlsx', readFileSync('test/fixtures/text/two-sheets.xlsx')), '#error')
    expect(await textOf('#error')).toMatch(/“Sheet”.*"Train", "Test"/)
    await fill({ sheet: 'Test' })
    await shown('#setup-preview table')
    await evaluate()
    await agreedReport()

    await upload(resolve('test/fixtures/text/titled.xlsx'), '#setup')
    await tick('score')
    await evaluate()
    expect(await textOf('#headline')).toContain('0.7500')
  })

  test('loose parts are ordered by number, and the results name them', async () => {
    const parts = [10, 2, 1].map((part) => write(`part-${part}.csv`, `score\n0.${part}\n`))
    await upload([...parts, write('truth.csv', 'label\n0\n1\n0\n')], '#roles')
    await click('#roles [type=submit]', '#results')
    expect(await textOf('#file-facts')).toMatch(
      /^"part-1.csv", "part-2.csv", "part-10.csv": .*truth/,
    )
    expect((await agreedReport()).models[0].rocAuc).toBe(1)
  })

  test('folders that compete are asked about, and each takes one answer', async () => {
    for (const part of [1, 2, 3])
      for (const month of ['may', 'june']) write(`months/${month}/${part}.csv`, HEAD + rowsOf(part))
    await page.setInputFiles('#folder', `${folder}/months`)
    await click('#roles [type=submit]', '#roles-problem:not(:empty)')
    await page.getByLabel('All 3 files of months/june').selectOption('main')
    await page.getByLabel('All 3 files of months/may').selectOption('reference')
    await click('#roles [type=submit]', '#results')
    expect(await command()).toBe('rocsweep months/june --reference months/may --ci delong')
    expect(await textOf('#file-name')).toBe('months/june')
  })

  test('a step back to the roles, and a drop on the form, keep every entry', async () => {
    await upload([scores, write('train.csv', HEAD + rowsOf(3))], '#roles')
    await click('#roles [type=submit]', '#results')
    await page.fill('#threshold', '0.3')
    const tuned = await command()
    await page.goBack()
    await click('#roles [type=submit]', '#results')
    expect(await command()).toBe(tuned)

    await click('#columns', '#setup')
    write('outcomes.csv', `y\n${linesOf(80, (row) => [labelOf(row)])}`)
    await field('labels')
    await drop('outcomes.csv', '#setup-labels')
    await shown('[data-option=labels] table')
    write('may.csv', HEAD + rowsOf(4))
    await drop('may.csv')
    await page.getByLabel('may.csv').selectOption('leftOut')
    await click('#roles [type=submit]', '#results')
    expect(await command()).toBe(tuned.replace('--train', '--labels outcomes.csv --train'))
  })

  test('a label is proposed only without a rival, and looks like a proposal', async () => {
    const rows = (rival: (row: number) => number) =>
      `chargeback,is_fraud,score\n${linesOf(40, (row) => [rival(row), labelOf(row), scoreOf(row)])}`
    await upload(
      write(
        'rivals.csv',
        rows((row) => row % 2),
      ),
      '#setup-label:focus',
    )
    expect(await page.inputValue('#setup-label')).toBe('')
    expect(await textOf('[data-option=label]')).toContain('"chargeback", "is_fraud"')

    await upload(
      write(
        'alone.csv',
        rows((row) => row),
      ),
      '[data-option=label][data-proposed]',
    )
    expect(await page.inputValue('#setup-label')).toBe('is_fraud')
    expect(await textOf('[data-option=label]')).toContain('Proposed')
    await fill({ label: 'chargeback' })
    expect(await textOf('[data-option=label]')).not.toContain('Proposed')
  })

  const pets = write(
    'pets.csv',
    'obs,pred,dog,"cat, big",fox\nfox,fox,.1,.2,.7\n"cat, big",fox,.1,.5,.4\ndog,dog,.8,.1,.1\n',
  )
  test.each(['label box', 'box label', 'ticks box label', 'box ticks label'])(
    'classes are paired by name, with a comma too, in the order: %s',
    async (order) => {
      await upload(pets, '#setup')
      expect(await page.locator('#setup-scores :checked').count()).toBe(0)
      for (const step of order.split(' ')) {
        if (step === 'label') await fill({ label: 'obs' })
        else if (step === 'box') await page.check('#setup-multiclass')
        else for (const name of ['fox', 'dog', 'cat, big']) await tick(name)
      }
      expect(await page.getByLabel('Class of cat, big').inputValue()).toBe('cat, big')
      // Retyping the list would pair by place.
      expect(await page.isVisible('#setup-classes')).toBe(false)
      await evaluate()
      expect((await agreedReport()).multiclass.accuracy).toBe(1)
    },
  )

  test('a third class suggests the box, which clears the error and follows the file', async () => {
    await upload(pets, '#setup')
    await fill({ label: 'obs' })
    await tick('dog')
    await evaluate('#error')
    expect(await textOf('#error')).toContain('tick “More than two classes”')
    await page.check('#setup-multiclass')
    expect(await page.isVisible('#error')).toBe(false)
    await upload(write('plain.csv', 'a,b\n1,2\n'), '#setup-preview th:text-is("a")')
    expect(await page.isChecked('#setup-multiclass')).toBe(false)
    await page.goBack()
    expect(await page.isChecked('#setup-multiclass')).toBe(true)
  })

  test('a record is not ticked as a score', async () => {
    const lines = linesOf(9, (row) => [`{"label":${labelOf(row)},"prediction":{"p":0.${row}}}`])
    await upload(write('records.jsonl', lines), '#setup')
    expect(await page.locator('#setup-scores :checked').count()).toBe(0)
    expect(await page.isVisible('#error')).toBe(false)
  })

  test('an error marks the field that is at fault', async () => {
    await openForm()
    await fill({ costFp: '1' })
    await evaluate('#setup-costFn[aria-invalid=true]:focus')
    await fill({ costFn: 'g' })
    await evaluate('#setup-costFn[aria-invalid=true]:focus')
    expect(await page.getAttribute('#setup-costFp', 'aria-invalid')).toBe('false')
  })

  test('unticking a model takes its moved threshold with it', async () => {
    await click('#example', '#results')
    await page.fill('#threshold', '0.3')
    await click('#columns', '#setup')
    await page.locator('#setup-scores').getByLabel('logistic').uncheck()
    await evaluate()
    expect(await command()).toBe('rocsweep breast-cancer.csv --score forest --ci delong')
  })

  test('a file that cannot be read gets its error, and no form', async () => {
    const cut = gzipSync(`a,b\n${linesOf(3000, (row) => [row, scoreOf(row)])}`).subarray(0, 4000)
    for (const [name, content, words] of [
      ['empty.csv', '', 'is empty'],
      ['image.png', Buffer.from('89504e470d0a1a0a0000000d49484452', 'hex'), 'binary data'],
      ['cut.csv.gz', cut, 'cut short'],
    ] as const) {
      await upload(write(name, content), `#error:has-text("${words}")`)
      expect([await page.isVisible('#start'), await page.isVisible('#setup')]).toEqual([
        true,
        false,
      ])
    }
  })

  test('rows that cannot be previewed say why', async () => {
    await upload(write('open-quote.csv', 'a,b\n1,"0.3\n0,0.2\n'), '#setup')
    expect(await textOf('#setup-preview')).toContain('a quote opens here')
  })

  test('the counts and the features follow a cost column', async () => {
    const rows = linesOf(40, (row) => [labelOf(row), scoreOf(row), row % 10 ? row : '', row % 7])
    await openForm(write('gaps.csv', `label,score,amount,age\n${rows}`))
    await fill({ features: 'all' })
    await (await field('dropMissing')).check()
    await evaluate()
    expect(await page.locator('#features').textContent()).toContain('Checked 2 columns')
    await page.fill('#costFp', '1')
    await page.fill('#costFn', 'amount')
    await shown('#file-facts:has-text("36 rows, after dropping 4")')
    expect(await page.locator('#features').textContent()).toContain('Checked 1 column')
  })

  test('a click on a weak spot evaluates just its rows, and Back returns', async () => {
    const rows = linesOf(3000, (row) => {
      const shop = 'abc'[row % 3]
      return [labelOf(row), shop === 'b' ? noise(row) : scoreOf(row), shop]
    })
    await openForm(write('shops.csv', `label,score,shop\n${rows}`))
    await fill({ find: 'shop' })
    await evaluate()
    await page.locator('#tables button', { hasText: 'shop=b' }).dispatchEvent('click')
    await shown('#file-facts:has-text("1,000 rows")')
    expect(await command()).toBe('rocsweep shops.csv --where shop=b --ci delong')
    expect(await agreedReport()).toMatchObject({ rows: 1000, filtered: 2000 })
    await page.goBack()
    await shown('#file-facts:has-text("3,000 rows")')
  })

  test('a run can be cancelled, and the example then loads', async () => {
    const part = write('long.csv', HEAD + rowsOf(0).repeat(2000))
    const parts = Array.from({ length: 300 }, (_, at) => `${folder}/long-part-${at}.csv`)
    for (const link of parts) linkSync(part, link)
    await upload(parts, '#roles')
    await click('#roles [type=submit]', '#working')
    await page.click('#cancel')
    await click('#example', '#results')
    expect(await textOf('#file-facts')).toContain('569 rows')
  })
})
