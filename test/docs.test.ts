// Runs the examples in the manual against the built package, and follows its links.

import { spawnSync } from 'node:child_process'
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import ts from 'typescript'
import { beforeAll, describe, expect, test } from 'vitest'
import { workspace } from './support/cli.js'
import { runInProcess } from './support/in-process.js'

const { folder, write, run } = workspace()
const PAGES = [
  'README.md',
  'CHANGELOG.md',
  'examples/README.md',
  ...readdirSync('docs').flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
]
const FENCE = /^ *```(\w*)\n(.*?)^ *```$/gms

const textOf = (page: string) => readFileSync(page, 'utf8')
const proseOf = (page: string) => textOf(page).replace(FENCE, '')

function blocksOf(page: string, language: string): string[] {
  return [...textOf(page).matchAll(FENCE)].flatMap(([, kind, code]) =>
    kind === language ? code : [],
  )
}

/** A line `expression // value` becomes an assertion. After a declaration, a comment is only that. */
function asserting(code: string): string {
  const body = code.replace(/^(?!const |let |import )(\w.*?) \/\/ (.+)$/gm, 'assertEqual($1, $2)')
  return `import { deepStrictEqual as assertEqual } from 'node:assert'\n${body}`
}

/** From blocks of any language. One that opens with `cd` runs in that folder of the project. */
function commandsOf(page: string): { command: string; cwd: string }[] {
  return [...textOf(page).matchAll(FENCE)].flatMap(([, , code]) => {
    const cwd = code.match(/^cd (\S+)\n/)?.[1] ?? folder
    return code
      .replace(/\\\n */g, '')
      .split('\n')
      .map((line) => line.replace(/\s+#.*/, '').trim())
      .filter((line) => line.startsWith('rocsweep '))
      .map((command) => ({ command, cwd }))
  })
}

function argumentsOf(command: string): string[] {
  const words = command.match(/'[^']*'|\S+/g) ?? []
  return words.slice(1).map((word) => word.replace(/^'(.*)'$/, '$1'))
}

function anchorsOf(page: string): string[] {
  const headings = proseOf(page).match(/(?<=^#+ ).*/gm) ?? []
  return headings.map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  )
}

function isBroken(page: string, link: string): boolean {
  const [path, anchor] = link.split('#')
  const target = path ? join(dirname(page), path) : page
  return !existsSync(target) || (anchor !== undefined && !anchorsOf(target).includes(anchor))
}

beforeAll(() => {
  cpSync('examples', join(folder, 'examples'), { recursive: true })
  mkdirSync(join(folder, 'node_modules'))
  symlinkSync(resolve('.'), join(folder, 'node_modules/rocsweep'), 'junction')
})

function runModule(code: string) {
  const script = write('example.mjs', asserting(code))
  return spawnSync(process.execPath, [script], { cwd: folder, encoding: 'utf8' })
}

test('an example with a wrong value fails', () => {
  expect(runModule('Math.abs(-1) // 2').stderr).toContain('AssertionError')
})

/** For each signature of each exported function, the example that an editor would show. */
function examplesOf(entry: string): { name: string; code: string }[] {
  const path = resolve(`dist/${entry}.d.ts`)
  const program = ts.createProgram([path], { types: [], noLib: true })
  const checker = program.getTypeChecker()
  const exported = checker.getExportsOfModule(
    checker.getSymbolAtLocation(program.getSourceFile(path)),
  )
  return exported.flatMap((symbol) =>
    checker
      .getTypeOfSymbol(symbol)
      .getCallSignatures()
      .map((signature) => {
        const tag = signature.getJsDocTags().find(({ name }) => name === 'example')
        return { name: symbol.name, code: ts.displayPartsToString(tag?.text) }
      }),
  )
}

test.each([
  ['index', 'rocsweep'],
  ['js', 'rocsweep/js'],
  ['node', 'rocsweep/node'],
])('every function of %s has an example that gives the values it shows', async (entry, from) => {
  write('scores.csv', 'label,score\n0,0.1\n0,0.4\n1,0.35\n1,0.8\n')
  write('pets.csv', 'label,cat,dog\ncat,0.9,0.1\ndog,0.2,0.8\n')
  write('tags.csv', 'is_cat,is_dog,cat,dog\n1,0,0.9,0.1\n0,1,0.2,0.8\n')
  const examples = examplesOf(entry)
  const names = Object.keys(await import(resolve(`dist/${entry}.js`))).filter(
    (name) => name !== 'RocsweepError',
  )
  const shown = (name: string) => examples.filter((example) => example.name === name)
  const isShown = (name: string) =>
    shown(name).length > 0 && shown(name).every(({ code }) => code.includes(`${name}(`))
  expect(names.filter((name) => !isShown(name))).toEqual([])
  const blocks = examples.map(({ code }) => `{\n${code}\n}`).join('\n')
  const own = entry === 'js' ? blocks.replace("// 'wasm'", "// 'js'") : blocks
  const { status, stderr } = runModule(`import { ${names} } from '${from}'\n${own}`)
  expect(status, stderr).toBe(0)
})

describe.each(PAGES)('%s', (page) => {
  for (const [index, code] of blocksOf(page, 'js').entries()) {
    test(`example ${index + 1} gives the values that it shows`, () => {
      const { status, stderr } = runModule(code)
      expect(status, stderr).toBe(0)
    })
  }

  for (const { command, cwd } of commandsOf(page)) {
    test(command, () => {
      const { status, stderr } = runInProcess(argumentsOf(command), cwd)
      expect(status, stderr).toBe(0)
    })
  }

  test('its links lead somewhere', () => {
    const links = proseOf(page).match(/(?<=\]\()(?!https?:)[^)\s]+(?=\))/g) ?? []
    expect(links.filter((link) => isBroken(page, link))).toEqual([])
  })
})

test('the manual mentions every flag', () => {
  const manual = new Set(
    PAGES.map(textOf)
      .join()
      .match(/--[a-z-]+/g),
  )
  const flags = run(['--help']).stdout.match(/--[a-z-]+/g) ?? []
  expect(flags.filter((flag) => !manual.has(flag))).toEqual([])
})
