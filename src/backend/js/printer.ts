import type { Printer } from '../printer.js'

export const jsPrinter: Printer = (prefix, [first, ...others]) => {
  let text = ''
  for (let row = 0; row < first.length; row++) {
    text += `${prefix},${Number.isNaN(first[row]) ? '' : first[row]}`
    for (const column of others) text += `,${column[row]}`
    text += '\n'
  }
  return [new TextEncoder().encode(text)]
}
