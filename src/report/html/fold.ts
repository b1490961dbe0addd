// Detail that opens on a click, with no script.

import type { Section } from '../sections/section.js'
import { type Maker, sectionCards } from './elements.js'
import { bytesOf, cutSection, fitted } from './fit.js'

/** The content follows its `details`, since not every browser can print what a closed one holds. */
export function folded(
  make: Maker,
  title: string,
  content: HTMLElement,
  isOpen = false,
): HTMLElement {
  const heading = make('summary', {}, make('h2', {}, title))
  return make(
    'div',
    { class: 'fold' },
    make('details', isOpen ? { open: '' } : {}, heading),
    content,
  )
}

/** A fold for each topic, of `bytes` in all. */
export function foldedTables(
  make: Maker,
  sections: Section[],
  openTopics: string[],
  bytes: number,
): HTMLElement[] {
  let room = bytes
  return [...new Set(sections.map(({ topic }) => topic))].flatMap((topic = '') => {
    const cards = sectionCards(
      make,
      sections.filter((each) => each.topic === topic).map(cutSection),
    )
    if (cards.length === 0) return []
    const tables = fitted(make, make('div', { class: 'tables' }, cards), room)
    const fold = folded(make, topic, tables, openTopics.includes(topic))
    room -= bytesOf(fold.outerHTML)
    return fold
  })
}
