import * as Plot from '@observablehq/plot'
import { makerOf } from '../../report/html/elements.js'
import type { Kit } from '../../report/plots/figure.js'

export const make = makerOf(document)
export const kit: Kit = { Plot, document }

export function byId<Kind extends HTMLElement = HTMLElement>(id: string): Kind {
  return document.getElementById(id) as Kind
}

export const input = (id: string) => byId<HTMLInputElement>(id)
export const select = (id: string) => byId<HTMLSelectElement>(id)

export function setOptions(list: HTMLElement, options: [value: string, text: string][]): void {
  list.replaceChildren(...options.map(([value, text]) => make('option', { value }, text)))
}

export function setText(id: string, text: string): void {
  byId(id).replaceChildren(...make('span', {}, text).childNodes)
}
