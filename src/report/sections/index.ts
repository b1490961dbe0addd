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
  matrixSection,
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

/** `most` limits the tables of one kind, of which each model or pair of models has its own. */
export function sectionsOf(findings: AnyFindings, most = Infinity): Sections {
  if (hasNoScores(findings)) return { main: [], matrices: [], further: gateSections(findings) }
  if (isBinary(findings)) return binarySections(withShortNames(findings, PAGE_NAME_WIDTH), most)
  const models = asModels(findings)
  const further = [
    ...sectionsFrom(OF_EACH_MODEL, models, most),
    ...taskGroupSections(findings),
    ...sectionsFrom([referenceSections, ...OF_ROWS], models, most),
  ]
  return {
    main: [...taskSections(findings), ...expectedLossSections(models)],
    matrices: [],
    further,
  }
}

const OF_EACH_MODEL = [
  weakSpotSections,
  mistakeSections,
  querySections,
  driftSections,
  coverageSections,
  trainingSections,
  calibrationSections,
  netBenefitSections,
  decileSections,
]
const OF_ROWS = [distributionSections, dataSections, gateSections]

function limited(sections: Section[], most: number): Section[] {
  if (sections.length <= most) return sections
  const note = `The JSON report has ${counted(sections.length - most, 'more table')} of this kind.`
  return [...sections.slice(0, most), { head: [], rows: [], notes: [note] }]
}

const sectionsFrom = (
  kinds: ((findings: Findings) => Section[])[],
  findings: Findings,
  most: number,
) => kinds.flatMap((sections) => limited(sections(findings), most))

function binarySections(findings: Findings, most: number): Sections {
  if (lacksLabels(findings)) {
    const further = [...coverageSections(findings), ...gateSections(findings)]
    return { main: driftSections(findings), matrices: [], further }
  }
  const further = sectionsFrom(
    [...OF_EACH_MODEL, groupSections, referenceSections, ...OF_ROWS],
    findings,
    most,
  )
  if (hasManyModels(findings)) {
    const main = [
      leaderboard(findings),
      ...savingsTable(findings),
      ...expectedLossSections(findings),
      ...comparisonTable(findings),
    ]
    return { main, matrices: [], further }
  }
  return {
    main: [
      ...rankingSections(findings),
      ...decisionSections(findings),
      ...expectedLossSections(findings),
      ...limited(comparisonSections(findings), most),
    ],
    matrices: limited(
      findings.report.models.flatMap(({ score, operatingPoint }) =>
        operatingPoint ? matrixSection(score, operatingPoint) : [],
      ),
      most,
    ),
    further,
  }
}
