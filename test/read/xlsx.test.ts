import { fileURLToPath } from 'node:url'
import { zipSync } from 'fflate'
import { expect, test } from 'vitest'
import { evaluateFile } from '../../src/node.js'
import { bytesOf, readColumns } from '../support/tables.js'

const fault = (name: string) =>
  fileURLToPath(new URL(`../fixtures/faults/${name}`, import.meta.url))
const inline = (text: string) => `<c t="inlineStr"><is><t>${text}</t></is></c>`
const number = (value: number, style = 0) => `<c s="${style}"><v>${value}</v></c>`
const row = (...cells: string[]) => `<row>${cells.join('')}</row>`
const HEADER = row(inline('label'), inline('score'))
const TWO_ROWS = row(number(0), number(0.25)) + row(number(1), number(0.75))

/** Style 1 has `format`, which is a code or the number of a built-in one. */
function workbook(rows: string, { strings = '', format = '14', date1904 = 0, prefix = '' } = {}) {
  const isBuiltIn = /^[1-9]\d*$/.test(format)
  const parts = {
    'xl/workbook.xml': `<workbook><workbookPr date1904="${date1904}"/><sheets><sheet name="A" r:id="a"/></sheets></workbook>`,
    'xl/_rels/workbook.xml.rels':
      '<Relationships><Relationship Id="a" Type="r/worksheet" Target="/xl/a.xml"/></Relationships>',
    'xl/styles.xml': `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="${format}"/></numFmts><cellXfs><xf numFmtId="0"/><xf numFmtId="${isBuiltIn ? format : 164}"/></cellXfs></styleSheet>`,
    'xl/sharedStrings.xml': `<sst>${strings}</sst>`,
    'xl/a.xml': `<worksheet><sheetData>${rows}</sheetData></worksheet>`,
  }
  const files = Object.entries(parts).map(([name, xml]) => [
    name,
    bytesOf(xml.replace(/<\/?/g, `$&${prefix}`)),
  ])
  return zipSync(Object.fromEntries(files), { level: 0 })
}

async function labelOf(cell: string, options?: Parameters<typeof workbook>[1]) {
  const content = workbook(HEADER + TWO_ROWS + row(cell, number(0.5)), options)
  const { labels, error } = await readColumns(content)
  return error ?? labels?.[2]
}

test.each(['chartsheet.xlsx', 'no-cell-refs.xlsx'])('reads %s', async (name) => {
  const { rows, models } = await evaluateFile(fault(name))
  expect([rows, models[0].rocAuc]).toEqual([10, 0.6])
})

test('a first table is not passed over as titles', async () => {
  const upper =
    row(inline('p'), inline('y')) +
    row(number(0.9), inline('ill')) +
    row(number(0.1), inline('well'))
  const header = row(inline('shop'), inline('label'), inline('score'))
  const lower = [0, 1, 0, 1].map((label) => row(inline('a'), number(label), number(0.5))).join('')
  const content = workbook(upper + header + lower)
  expect((await readColumns(content)).error).toMatch(/row 2: .* header on row 4.*--skip 3 /)
  expect((await readColumns(content, { skip: 3 })).labels).toHaveLength(4)
})

test('a stray far cell is no row, however short the table', async () => {
  expect((await evaluateFile(fault('stray-cell.xlsx'))).rows).toBe(1000)
  const stray = '<row r="1048576"><c r="XFD1048576"><v>7</v></c></row>'
  expect(await readColumns(workbook(HEADER + TWO_ROWS + stray))).toEqual({
    columns: ['label', 'score'],
    labels: ['0', '1'],
    scores: [0.25, 0.75],
  })
})

test('a long sheet loses no row, and a fault past a gap has its row number', async () => {
  const scores = Array.from({ length: 20_000 }, (_, index) => Math.sin(index))
  const rows = HEADER + scores.map((score) => row(inline('é'), number(score))).join('')
  expect(await readColumns(workbook(rows))).toMatchObject({
    labels: scores.map(() => 'é'),
    scores,
  })
  const late = `<row r="30000">${number(1)}${inline('oops')}</row>`
  expect((await readColumns(workbook(rows + late))).error).toContain('row 30000: "oops"')
})

test.each([
  [45351, {}, '2024-02-29'],
  [43889, { date1904: 1 }, '2024-02-29'],
  [1, {}, '1900-01-01'],
  [45351 + 8.5 / 24, { format: 'yyyy\\-mm\\-dd hh:mm:ss.000' }, '2024-02-29T08:30:00'],
  [45351, { format: '[$-407]d. mmmm yyyy;@' }, '2024-02-29'],
  [8.5 / 24, { format: '20' }, '08:30:00'],
  [3, { format: '0.0 &quot;days&quot;' }, '3'],
  [3, { format: '[Red]General' }, '3'],
  [3, { format: '0.00E+00' }, '3'],
])('%d with %j is the key %s', async (value, options, key) => {
  expect(await labelOf(number(value, 1), options)).toBe(key)
})

test('a date is not a number', async () => {
  const { error } = await readColumns(
    workbook(HEADER + TWO_ROWS + row(number(1), number(45351, 1))),
  )
  expect(error).toContain('row 4: "2024-02-29" is not a number')
})

test.each([
  ['<c t="d"><v>2024-02-29T00:00:00</v></c>', '2024-02-29'],
  ['<c t="str"><f>A1</f><v> a </v></c>', 'a'],
  ['<c t="b"><v>1</v></c>', 'true'],
  ['<c t="e"><v>#N/A</v></c>', null],
  ['<c><f>A1</f><v/></c>', null],
  [inline('R&amp;D_x000D_&#128512;_x005F_x0041_'), 'R&D\r😀_x0041_'],
  ['<c t="s"><v>1</v></c>', 'ab'],
  ['<c t="s"><v>2</v></c>', expect.stringContaining('the shared string 2 is missing')],
])('the cell %s', async (cell, value) => {
  const strings = '<si/><si><r><t>a</t></r> <r><t>b</t></r><rPh><t>c</t></rPh></si>'
  expect(await labelOf(cell, { strings })).toEqual(value)
})

test('tags may have a prefix', async () => {
  expect(await labelOf(inline('a'), { prefix: 'x:' })).toBe('a')
})

test('a changed digit is an error', async () => {
  const bytes = Buffer.from(workbook(HEADER + TWO_ROWS))
  bytes[bytes.indexOf('0.75') + 2] ^= 1
  expect((await readColumns(bytes)).error).toContain('fails its checksum')
})

const textScores = (...cells: string[]) =>
  readColumns(workbook(HEADER + cells.map((cell) => row(number(1), inline(cell))).join('')))

test('text that could group thousands is not taken for a fraction among decimal commas', async () => {
  const early = Array.from({ length: 300 }, () => '650,18')
  expect((await textScores('1.234', '650,18')).error).toMatch(/row 2.*1\.234.*--decimal/)
  expect((await textScores(...early, '1.234')).error).toMatch(/row 302.*1\.234.*--decimal/)
  expect((await textScores(...early.fill('1.234'), '650,18')).error).toMatch(/650,18.*--decimal/)
  expect((await textScores('1.234', '650,18', '2.000,5')).scores).toEqual([1234, 650.18, 2000.5])
})
