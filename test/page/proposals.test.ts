// What the page proposes from names and first rows. This needs no browser.

import { describe, expect, test } from 'vitest'
import { joinList, splitList } from '../../src/options/parse.js'
import { likelyClasses, likelyLabel, mayBeScore } from '../../src/web/page/proposals/columns.js'
import { proposeRoles, withMoreFiles } from '../../src/web/page/proposals/roles.js'

const filesOf = (names: string) => names.split(' ').map((name) => new File([], name))
const uuid = (digit: string) => [8, 4, 4, 4, 12].map((length) => digit.repeat(length)).join('-')

describe('roles', () => {
  test.each([
    ['training_run/train.csv training_run/val.csv training_run/test.csv', 'train chooseOn main'],
    ['train_with_labels.csv test_with_labels.csv', 'train main'],
    ['train.csv test_with_labels.csv', 'train main'],
    ['y_test.csv y_pred.csv', 'labels main'],
    ['val_scores.csv val_labels.csv', 'main labels'],
    ['trainScores.csv testScores.csv', 'train main'],
    ['train.csv valid.csv', 'train main'],
    ['june.csv reference.csv baseline.json', 'main reference baseline'],
    ['train/part-0.csv train/part-1.csv test/part-0.csv', 'train train main'],
    ['t/split=train/part.csv t/split=test/part.csv', 'train main'],
    ['part-0.csv part-11.csv labels.csv', 'main main labels'],
    ['2026-01-01.csv 2026-01-02.csv', 'main main'],
    ['t/label=0/a.csv t/label=1/b.csv', 'main main'],
    [`t/part-0-${uuid('a')}.parquet t/part-1-${uuid('b')}.parquet`, 'main main'],
    ['t/eu.csv t/us.csv t/_SUCCESS', 'main main leftOut'],
    ['t/data/a.parquet t/metadata/v1.metadata.json', 'main main'],
  ])('%s are proposed as %s', (names, roles) => {
    expect([...proposeRoles(filesOf(names)).values()].join(' ')).toBe(roles)
  })

  test.each([
    ['model1.csv model2.csv', 'undecided undecided'],
    ['june.csv july.csv', 'undecided undecided'],
    ['a/part-0.csv b/part-0.csv', 'undecided undecided'],
    ['test.csv notes.txt', 'main undecided'],
    ['test.csv test_downsampled.csv valid.csv', 'undecided undecided chooseOn'],
    ['y_train.csv train_labels.csv scores.csv', 'undecided undecided main'],
    ['train_val.csv test.csv', 'undecided main'],
  ])('%s are asked about', (names, roles) => {
    expect([...proposeRoles(filesOf(names)).values()].join(' ')).toBe(roles)
  })

  test('further files leave the earlier ones and the entries alone, and take only a free role', () => {
    const [main, labels, more] = filesOf('part-1.csv labels.csv part-2.csv')
    const state = withMoreFiles({ files: { main: [main] }, entries: { by: ['g'] } }, [labels, more])
    const names = (files?: readonly File[]) => files?.map(({ name }) => name).join()
    expect([state.files.main, state.files.labels, state.undecided].map(names)).toEqual([
      'part-1.csv',
      'labels.csv',
      'part-2.csv',
    ])
    expect(state.entries).toEqual({ by: ['g'] })
  })
})

describe('columns', () => {
  const column = (name: string, values = '') => ({
    name,
    text: name,
    length: 0,
    values: values.split(' '),
  })

  test('a label is proposed only if no other column could be it', () => {
    const [label, amount] = [column('is_fraud', '0 1 NA'), column('amount', '1 2 3')]
    expect(likelyLabel([amount, label])).toBe(label)
    for (const values of ['0 1', '0', 'good bad'])
      expect(likelyLabel([column('rival', values), label]), values).toBeUndefined()
    expect(likelyLabel([column('channel', 'app web')])).toBeUndefined()
  })

  test('text, records and vectors are no scores', () => {
    for (const values of ['0.1 oops', '0,1', 'true false', ''])
      expect(mayBeScore(column('pred', values)), values).toBe(true)
    expect(mayBeScore(column('pred', 'VF F NA'))).toBe(false)
    expect(mayBeScore({ ...column('pred'), isRecord: true })).toBe(false)
    expect(mayBeScore({ ...column('pred'), length: 2 })).toBe(false)
  })

  test('a class is proposed from a name, or from the prefix of the others', () => {
    const classesOf = (...names: string[]) =>
      likelyClasses(
        names.map((name) => column(name)),
        ['a', 'b'],
      )
    expect(classesOf('p_b', 'p_a', 'p_rare')).toEqual(['b', 'a', 'rare'])
    expect(classesOf('score_lr', 'score_gb')).toEqual(['', ''])
  })

  test('a class with a comma survives the list', () => {
    const classes = ['cats, big', '\\N', 'dogs']
    expect(splitList(joinList(classes))).toEqual(classes)
  })
})
