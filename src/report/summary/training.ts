// What the summary says about overfitting and underfitting.

import { REMEDIES } from '../../analyses/fit-verdict.js'
import type { ModelReport } from '../../analyses/report.js'
import { listed, quoted } from '../../text.js'
import type { Findings } from '../report.js'
import { sentences } from './prose.js'

/** The leading model's verdict with its grounds, and the names of the others that have a fault. */
export function fitText({ report }: Findings, leader: ModelReport): string {
  if (!leader.training) return ''
  const { verdict, grounds } = leader.training
  const others = (['overfitted', 'underfitted'] as const).map((fault) => {
    const names = report.models
      .filter(({ score, training }) => score !== leader.score && training?.verdict === fault)
      .map(({ score }) => score)
    return names.length > 0 && `${listed(names)} ${names.length > 1 ? 'are' : 'is'} ${fault}.`
  })
  const finding = verdict === 'neither' ? 'not shown to be overfitted or underfitted' : verdict
  return sentences(
    `${quoted(leader.score)} is ${finding}.`,
    grounds,
    verdict !== 'neither' && REMEDIES[verdict],
    ...others,
  )
}
