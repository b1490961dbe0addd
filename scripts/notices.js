// The licences of the libraries that a bundle holds a copy of.
import { readdirSync, readFileSync } from 'node:fs'

/** The banner of a bundle that has that file beside it. */
export const notice =
  '/*! rocsweep, MIT licence. NOTICES.txt has the licences of the libraries inside. */'

/** `paths` are the bundle's input files. */
export function noticesOf(paths) {
  const folders = paths.flatMap((path) => /.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? [])
  const texts = [...new Set(folders)].sort().map((folder) => {
    const { name, license } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'))
    const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each))
    return `${name} (${license})\n${file ? readFileSync(`${folder}/${file}`, 'utf8') : ''}`
  })
  return texts.join('\n')
}
