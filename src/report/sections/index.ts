import { counted } from '../../text.js'
import { PAGE_NAME_WIDTH, withShortNames } from '../names.js'
import {
  type AnyFindings,
  type Findings,
  hasNoScores,
  isMulticlass,
  isMultilabel,
} from '../report.js'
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
  rankingSection,
  trainingSections,
} from './models.js'
import { classGroupSections, multiclassSections } from './multiclass.js'
import { multilabelSection } from './multilabel.js'
import type { Section } from './section.js'
import { hasManyModels } from './standings.js'
import { lacksLabels } from './wording.js'

/** `main` comes before the plots, and `further` after them. */
type Sections = Record<'main' | 'matrices' | 'further', Section[]>

/** `most` limits the tables of one kind, of which each model or pair of models has its own. */
export function sectionsOf(findings: AnyFindings, most = Infinity): Sections {
  if (hasNoScores(findings)) return { main: [], matrices: [], further: gateSections(findings) }
  if (isMulticlass(findings)) {
    const main = multiclassSections(findings.report.multiclass)
    return {
      main,
      matrices: [],
      further: [...classGroupSections(findings.report), ...gateSections(findings)],
    }
  }
  if (isMultilabel(findings)) {
    const main = [multilabelSection(findings.report.multilabel)]
    return { main, matrices: [], further: gateSections(findings) }
  }
  return binarySections(withShortNames(findings, PAGE_NAME_WIDTH), most)
}

function binarySections(findings: Findings, most: number): Sections {
  if (lacksLabels(findings)) {
    const further = [...coverageSections(findings), ...gateSections(findings)]
    return { main: driftSections(findings), matrices: [], further }
  }
  const limited = (sections: Section[]): Section[] => {
    if (sections.length <= most) return sections
    const note = `The JSON report has ${counted(sections.length - most, 'more table')} of this kind.`
    return [...sections.slice(0, most), { head: [], rows: [], notes: [note] }]
  }
  const further = [
    querySections,
    driftSections,
    coverageSections,
    trainingSections,
    calibrationSections,
    netBenefitSections,
    decileSections,
    groupSections,
    referenceSections,
    distributionSections,
    dataSections,
    gateSections,
  ].flatMap((sections) => limited(sections(findings)))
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
      rankingSection(findings),
      ...decisionSections(findings),
      ...expectedLossSections(findings),
      ...limited(comparisonSections(findings)),
    ],
    matrices: limited(
      findings.report.models.flatMap(({ score, operatingPoint }) =>
        operatingPoint ? matrixSection(score, operatingPoint) : [],
      ),
    ),
    further,
  }
}
