// Python's list of keyword arguments is made from the options' declarations. `vitest -u` writes it anew.

import { expect, test } from 'vitest'
import { LOWER_IS_BETTER } from '../src/gates/plan.js'
import { ARGUMENTS } from '../src/hosts/python/keywords.js'
import { CALIBRATION_METRICS, RANKING_METRICS } from '../src/metrics/catalogue.js'

const SOURCES = ['labels', 'chooseOn', 'train', 'reference']
const PREAMBLE = `"""The keyword arguments of \`evaluate\`. test/python-options.test.ts writes this file."""

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, SupportsFloat, SupportsIndex, TypedDict


class Options(TypedDict, total=False):
`

/** What a scorer must know of a figure. */
const FIGURES = Object.entries({
  LOWER_IS_BETTER,
  OF_RANKING: Object.keys(RANKING_METRICS),
  OF_CALIBRATION: [...Object.keys(CALIBRATION_METRICS), 'ece'],
})
  .map(([name, figures]) => `\n${name} = (\n${figures.map((each) => `    "${each}",\n`).join('')})`)
  .concat('\n')

function typeOf({ name, rule: [, takes], parse, value, choices }: (typeof ARGUMENTS)[number]) {
  if (SOURCES.includes(name)) return 'object'
  if (name === 'baseline') return 'str | PathLike[str] | Mapping[str, Any] | None'
  const isName = /^(?:COL|GROUP|MODEL)$/.test(value ?? '')
  const isFraction = takes(0.5) || takes(65536.5) || takes(NaN)
  const types = {
    bool: takes(true),
    str: choices || ['f1', 'tab', '1G'].some(takes),
    'PathLike[str]': value === 'FILE' || value === 'DIR',
    SupportsFloat: isFraction || parse === 'numbers',
    SupportsIndex: !isFraction && (takes(2) || isName),
    'Sequence[Any]': parse === 'list' || parse === 'numbers' || takes(['a']),
    'Mapping[Any, SupportsFloat]': takes({ a: 0.5 }),
  }
  return [...Object.entries(types).flatMap(([type, fits]) => (fits ? type : [])), 'None'].join(
    ' | ',
  )
}

test("Python's keyword arguments are the options", async () => {
  const lines = ARGUMENTS.map((option) => `    ${option.keyword}: ${typeOf(option)}\n`)
  await expect(`${PREAMBLE}${lines.join('')}\n${FIGURES.join('')}`).toMatchFileSnapshot(
    '../python/rocsweep/_options.py',
  )
})
