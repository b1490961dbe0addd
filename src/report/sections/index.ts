import { counted } from '../../text.js'
import { PAGE_NAME_WIDTH, withShortNames } from '../names.js'
import { type AnyFindings, type Findings, hasNoScores, isBinary } from '../report.js'
import {
  calibrationSections,
  dataSections,
  decileSections,
  distributionSections,
  driftSections,
  gateSections,
  querySections,
} from './details.js'
import { coverageSections, groupSections, referenceSections } from './groups.js'
import { comparisonTable, leaderboard, savingsTable } from './leaderboard.js'
import {
  comparisonSections,
  decisionSections,
  expectedLossSections,
  matrixSections,
  netBenefitSections,
  rankingSections,
  trainingSections,
} from './models.js'
import type { Section } from './section.js'
import { hasManyModels } from './standings.js'
import { asModels, taskGroupSections, taskSections } from './tasks.js'
import { mistakeSections, weakSpotSections } from './weak-spots.js'
import { lacksLabels } from './wording.js'

/** `main` comes before the plots, and `further` after them. */
type Sections = Record<'main' | 'matrices' | 'further', Section[]>
type Kind = [topic: string, sections: (findings: Findings) => Section[]]

export const MAIN_TOPIC = 'Figures'
export const GATES_TOPIC = 'Gates'

const OF_EACH_MODEL: Kind[] = [
  ['Weak spots', weakSpotSections],
  ['Worst mistakes', mistakeSections],
  ['Queries', querySections],
  ['Drift', driftSections],
  ['Training', trainingSections],
  ['Calibration', calibrationSections],
  ['Net benefit', netBenefitSections],
  ['Deciles', decileSections],
  ['Groups', coverageSections],
]
const AFTER_GROUPS: Kind[] = [
  ['Groups', referenceSections],
  ['Scores', distributionSections],
  ['Missing values and ids', dataSections],
  [GATES_TOPIC, gateSections],
]

const under = (topic: string, sections: Section[]): Section[] =>
  sections.map((section) => ({ ...section, topic }))

function limited(sections: Section[], most: number): Section[] {
  if (sections.length <= most) return sections
  const note = `The JSON report has ${counted(sections.length - most, 'more table')} of this kind.`
  return [...sections.slice(0, most), { head: [], rows: [], notes: [note] }]
}

const sectionsFrom = (kinds: Kind[], findings: Findings, most: number) =>
  kinds.flatMap(([topic, sections]) => under(topic, limited(sections(findings), most)))

function modelSections(findings: Findings): Section[] {
  const comparisons = findings.report.comparisons ?? []
  if (hasManyModels(findings)) {
    return [
      leaderboard(findings),
      ...savingsTable(findings),
      ...expectedLossSections(findings),
      ...comparisonTable(findings),
    ]
  }
  // The bootstrap compares several figures, so there each pair needs a table.
  const isOneTable = comparisons.length > 1 && !comparisons[0].others
  return [
    ...rankingSections(findings),
    ...decisionSections(findings),
    ...expectedLossSections(findings),
    ...(isOneTable ? comparisonTable(findings) : comparisonSections(findings)),
  ]
}

function binarySections(findings: Findings, most: number): Sections {
  if (lacksLabels(findings)) {
    const kinds: Kind[] = [
      ['Groups', coverageSections],
      [GATES_TOPIC, gateSections],
    ]
    const main = under(MAIN_TOPIC, driftSections(findings))
    return { main, matrices: [], further: sectionsFrom(kinds, findings, most) }
  }
  const kinds: Kind[] = [...OF_EACH_MODEL, ['Groups', groupSections], ...AFTER_GROUPS]
  return {
    main: under(MAIN_TOPIC, modelSections(findings)),
    matrices: hasManyModels(findings) ? [] : under(MAIN_TOPIC, matrixSections(findings)),
    further: sectionsFrom(kinds, findings, most),
  }
}

/** `most` limits the tables of one kind, of which each model has its own. */
export function sectionsOf(findings: AnyFindings, most = Infinity): Sections {
  if (hasNoScores(findings))
    return { main: [], matrices: [], further: under(GATES_TOPIC, gateSections(findings)) }
  if (isBinary(findings)) return binarySections(withShortNames(findings, PAGE_NAME_WIDTH), most)
  const models = asModels(findings)
  const kinds: Kind[] = [
    ...OF_EACH_MODEL,
    ['Groups', () => taskGroupSections(findings)],
    ...AFTER_GROUPS,
  ]
  return {
    main: under(MAIN_TOPIC, [...taskSections(findings), ...expectedLossSections(models)]),
    matrices: [],
    further: sectionsFrom(kinds, models, most),
  }
}
