import { expect, test } from 'vitest'
import { shortNames, widthOf } from '../../src/report/names.js'

test.each([
  ['ASCII', 'model_a', 7],
  ['a letter and its accent', 'e\u0301é', 2],
  ['Cyrillic', 'модель', 6],
  ['Chinese and Japanese', '模型モデル', 10],
  ['Korean', '모델', 4],
  ['full-width and half-width forms', 'Ａｱ', 3],
  ['an emoji', '😀', 2],
  ['an emoji with a skin tone', '👍🏽', 2],
  ['a family of joined emoji', '👨‍👩‍👧', 2],
  ['a flag', '🇯🇵', 2],
  ['a heart as text', '\u2764', 1],
  ['a heart as an emoji', '\u2764\ufe0f', 2],
  ['a keycap', '1\ufe0f\u20e3', 2],
  ['a rainbow flag', '\u{1f3f3}\ufe0f\u200d\u{1f308}', 2],
  ['a heart on fire', '\u2764\ufe0f\u200d\u{1f525}', 2],
  ['a man running', '\u{1f3c3}\u200d\u2642\ufe0f', 2],
])('the width of %s', (_, text, width) => {
  expect(widthOf(text)).toBe(width)
  expect(widthOf(`a${text}b`)).toBe(width + 2)
})

test('wide names are cut to the width, and stay distinct', () => {
  const names = ['模型'.repeat(9), `${'模型'.repeat(9)}二`, '😀'.repeat(12), '短い']
  const short = shortNames(names, 11)
  expect(short.filter((name) => widthOf(name) > 11 || !name.isWellFormed())).toEqual([])
  expect(new Set(short).size).toBe(4)
  expect(short[3]).toBe('短い')
})
