// The licences of the libraries that a bundle holds a copy of.
import { readdirSync, readFileSync } from 'node:fs'

/** The banner of a bundle that has that file beside it. */
export const notice =
  '/*! rocsweep, MIT licence. NOTICES.txt has the licences of the libraries inside. */'

/** Packages that ship without their licence, and the package from the same repository that has it. */
const LICENSED_IN = { '@assemblyscript/loader': 'node_modules/assemblyscript' }

/** `paths` are the bundle's input files. */
export function noticesOf(paths) {
  const folders = paths.flatMap((path) => /.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? [])
  // Dozens of @stdlib's packages have the same text, which is given once.
  const namesByText = new Map()
  for (const folder of [...new Set(folders)].sort()) {
    const { name, license } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'))
    const home = LICENSED_IN[name] ?? folder
    const text = readdirSync(home)
      .filter((file) => /^(?:licen[cs]e|notice)/i.test(file))
      .map((file) => readFileSync(`${home}/${file}`, 'utf8'))
      .join('\n')
    namesByText.set(text, `${namesByText.get(text) ?? ''}${name} (${license})\n`)
  }
  return Array.from(namesByText, ([text, names]) => names + text).join('\n')
}
