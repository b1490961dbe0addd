// The options that can go with several labels a row.

import { invalidOption } from '../input/options.js'
import { counted } from '../text.js'
import { flagOf, OPTIONS } from './list.js'
import { byModel, REST } from './per-model.js'
import type { FileOptions } from './types.js'

/** Besides the options for reading. A new option is refused until it is listed here. */
const TAKEN =
  'multilabel where threshold logits beta zeroDivision title html min gate baseline memory tempDir threads json'.split(
    ' ',
  )

export function checkLogitsOrThreshold(
  { logits, threshold }: Pick<FileOptions, 'logits' | 'threshold'>,
  spell: (name: string) => string,
): void {
  if (!logits || threshold === undefined) return
  throw invalidOption(
    `With several labels, ${spell('logits')} only makes the default threshold 0, so it has no effect beside ${spell('threshold')}. Give one of them.`,
    'logits',
    'threshold',
  )
}

export function checkMultilabel(options: FileOptions): void {
  const { multilabel, score = [], threshold } = options
  if (multilabel === undefined) return
  const wrong = Object.entries(OPTIONS).find(([name, { scope }]) => {
    const isTaken = TAKEN.includes(name) || (scope === 'reading' && name !== 'label')
    return !isTaken && (options[name as keyof FileOptions] ?? false) !== false
  })?.[0]
  if (wrong)
    throw invalidOption(
      `${flagOf(wrong)} cannot go with --multilabel. Leave it out, or evaluate one label at a time with --label.`,
      ...new Set([wrong, 'multilabel', 'label']),
    )
  const scores = [score].flat().length
  if (scores !== multilabel.length)
    throw invalidOption(
      `--multilabel names ${counted(multilabel.length, 'label')}, with ${counted(scores, 'score')}. Give --score once for each label, in the same order.`,
      'multilabel',
      'score',
    )
  if ([...byModel(threshold).keys()].some((model) => model !== REST))
    throw invalidOption(
      'With --multilabel, --threshold is one number for every label.',
      'threshold',
      'multilabel',
    )
  checkLogitsOrThreshold(options, flagOf)
}
