// The shape of src/: imports run downward through its folders, and never in a circle.

import { readdirSync, readFileSync } from 'node:fs'
import { posix, sep } from 'node:path'
import ts from 'typescript'
import { expect, test } from 'vitest'

/** From top to bottom. Each may import from itself and from the lines below its own. */
const LAYERS = [
  ['cli', 'web'],
  ['index.ts', 'js.ts', 'node.ts', 'browser.ts', 'plot.ts', 'plot-browser.ts'],
  ['hosts'],
  ['api'],
  ['table'],
  ['report', 'study'],
  ['gates'],
  ['analyses'],
  ['estimate'],
  ['options'],
  ['read', 'metrics'],
  ['input'],
  ['engine'],
  ['backend'],
  ['errors.ts', 'option-names.ts', 'text.ts'],
]

type Imports = Map<string, string[]>

/** The modules of src/ that one imports, by their paths within it. */
function importsIn(file: string, text: string): string[] {
  return ts
    .preProcessFile(text)
    .importedFiles.map(({ fileName }) => fileName)
    .filter((name) => name.startsWith('.') && name.endsWith('.js'))
    .map((name) => posix.join(posix.dirname(file), name).replace(/\.js$/, '.ts'))
}

const importsOf = (texts: Record<string, string>): Imports =>
  new Map(Object.entries(texts).map(([file, text]) => [file, importsIn(file, text)]))

const folderOf = (file: string) => file.split('/')[0]
const depthOf = (file: string) => LAYERS.findIndex((layer) => layer.includes(folderOf(file)))

function upwardIn(imports: Imports): string[] {
  return [...imports].flatMap(([file, targets]) =>
    targets
      .filter((target) => folderOf(target) !== folderOf(file) && depthOf(target) <= depthOf(file))
      .map((target) => `${file} -> ${target}`),
  )
}

function circlesIn(imports: Imports): string[] {
  const circles: string[] = []
  const done = new Set<string>()
  function visit(file: string, path: string[]): void {
    if (path.includes(file)) circles.push([...path.slice(path.indexOf(file)), file].join(' -> '))
    else if (!done.has(file)) {
      for (const target of new Set(imports.get(file))) visit(target, [...path, file])
      done.add(file)
    }
  }
  for (const file of imports.keys()) visit(file, [])
  return circles
}

const files = readdirSync('src', { recursive: true, encoding: 'utf8' })
  .filter((file) => file.endsWith('.ts') && !file.endsWith('.d.ts'))
  .map((file) => file.replaceAll(sep, '/'))
const imports = importsOf(
  Object.fromEntries(files.map((file) => [file, readFileSync(`src/${file}`, 'utf8')])),
)

test('the table lists each folder once, and every import is followed to its file', () => {
  expect(LAYERS.flat().sort()).toEqual([...new Set(files.map(folderOf))].sort())
  expect([...imports.values()].flat().filter((target) => !imports.has(target))).toEqual([])
})

test('no import runs upward, or across a layer', () => {
  expect(upwardIn(imports)).toEqual([])
})

test('no files import each other in a circle', () => {
  expect(circlesIn(imports)).toEqual([])
})

test.each([
  "import { b } from '../study/b.js'",
  "import type { B } from '../study/b.js'",
  "export type { B } from '../study/b.js'",
  "const b = await import('../study/b.js')",
  "type B = import('../study/b.js').B",
])('both checks see %s', (line) => {
  const faulty = importsOf({ 'engine/a.ts': line, 'study/b.ts': "import '../engine/a.js'" })
  expect(upwardIn(faulty)).toEqual(['engine/a.ts -> study/b.ts'])
  expect(circlesIn(faulty)).toEqual(['engine/a.ts -> study/b.ts -> engine/a.ts'])
})
