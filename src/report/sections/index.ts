import { counted } from '../../text.js'
import { type AnyFindings, isMulticlass } from '../report.js'
import {
  calibrationSections,
  dataSections,
  decileSections,
  distributionSections,
  gateSections,
  groupSections,
} from './details.js'
import {
  comparisonSections,
  decisionSection,
  expectedLossSections,
  matrixSection,
  rankingSection,
  trainingSections,
} from './models.js'
import { multiclassSections } from './multiclass.js'
import type { Section } from './section.js'

/** `main` comes before the plots, and `further` after them. */
type Sections = Record<'main' | 'matrices' | 'further', Section[]>

/** `most` limits the tables of one kind, of which each model or pair of models has its own. */
export function sectionsOf(findings: AnyFindings, most = Infinity): Sections {
  if (isMulticlass(findings)) {
    const main = multiclassSections(findings.report.multiclass)
    return { main, matrices: [], further: gateSections(findings) }
  }
  const limited = (sections: Section[]): Section[] => {
    if (sections.length <= most) return sections
    const note = `The JSON report has ${counted(sections.length - most, 'more table')} of this kind.`
    return [...sections.slice(0, most), { head: [], rows: [], notes: [note] }]
  }
  const further = [
    trainingSections,
    calibrationSections,
    decileSections,
    groupSections,
    distributionSections,
    dataSections,
    gateSections,
  ]
  return {
    main: [
      rankingSection(findings),
      decisionSection(findings),
      ...expectedLossSections(findings),
      ...limited(comparisonSections(findings)),
    ],
    matrices: limited(
      findings.report.models.flatMap(({ score, operatingPoint }) =>
        operatingPoint ? matrixSection(score, operatingPoint) : [],
      ),
    ),
    further: further.flatMap((sections) => limited(sections(findings))),
  }
}
