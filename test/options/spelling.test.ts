import { expect, test } from 'vitest'
import {
  FLAGS,
  KEYWORDS,
  PROPERTIES,
  spell,
  spellMarked,
  withSpelling,
} from '../../src/option-names.js'
import { backends, errorOf } from '../support/backends.js'

test.each([
  ['maxFpr', undefined, '--max-fpr', '`maxFpr`', 'max_fpr='],
  ['dropMissing', true, '--drop-missing', '`dropMissing`', 'drop_missing=True'],
  ['header', false, '--no-header', '`header: false`', 'header=False'],
  ['ci', 'delong', '--ci delong', '`ci: "delong"`', 'ci="delong"'],
  ['positive', '"a b"', '--positive "a b"', '`positive: "a b"`', 'positive="a b"'],
  ['topK', 3, '--top-k 3', '`topK: 3`', 'top_k=3'],
  ['skip', 0, '--skip 0', '`skip: 0`', 'skip=0'],
])('%s with %j, as a flag, a property and a keyword', (option, value, ...spelt) => {
  expect([FLAGS, PROPERTIES, KEYWORDS].map((spelling) => spelling(option, value))).toEqual(spelt)
})

test('marks in a text are spelt as the shell spells them', () => {
  const text = () => spellMarked('{topK} needs {logits true} or {ci delong}.')
  expect(text()).toBe('--top-k needs --logits or --ci delong.')
  expect(withSpelling(KEYWORDS, text)).toBe('top_k= needs logits=True or ci="delong".')
})

test.each(backends)(
  '$name: the array API names properties, and then leaves flags as they were',
  ({ api }) => {
    expect(errorOf(() => api.evaluate([0, 1], [0, 1], { seed: 1 }))).toMatchObject({
      message: '`seed` needs `ci: "bootstrap"`.',
      options: ['seed', 'ci'],
    })
    expect(spell('seed')).toBe('--seed')
  },
)
