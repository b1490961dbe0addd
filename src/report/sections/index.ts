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
  rankingSection,
  trainingSections,
} from './models.js'
import { multiclassSections } from './multiclass.js'
import type { Section } from './section.js'

/** The tables that come before the plots, and those that come after. */
export function sectionsOf(findings: AnyFindings): { main: Section[]; further: Section[] } {
  if (isMulticlass(findings))
    return { main: multiclassSections(findings.report.multiclass), further: gateSections(findings) }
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
      ...comparisonSections(findings),
    ],
    further: further.flatMap((sections) => sections(findings)),
  }
}
