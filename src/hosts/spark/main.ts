// The script that spark/rocsweep_spark.py runs. Its first packet names a step.

import { tmpdir } from 'node:os'
import { version } from '../../../package.json'
import { RocsweepError } from '../../errors.js'
import { checkValue } from '../../input/options.js'
import { parseSize, SIZE } from '../../options/declare.js'
import { openFile, STANDARD_INPUT } from '../node/file-source.js'
import { engineOf } from '../node/thread.js'
import { assign, classify, cut, report } from './driver.js'
import { count, split, sweep } from './executor.js'
import { packetsOf, send } from './packets.js'

const DRIVER_STEPS = { classify, cut, assign, report }
const TASK_STEPS = { split, count, sweep }
const BAD_INPUT = 2

async function main(): Promise<void> {
  const packets = packetsOf(openFile(STANDARD_INPUT))
  const job = (await packets.next()).value.header as never
  const { step, version: theirs } = job as { step: string; version: string }
  if (theirs !== version) {
    throw new Error(
      `rocsweep_spark is version ${theirs}, but its engine is ${version}. Build and install both again.`,
    )
  }
  const memory = process.env.ROCSWEEP_MEMORY ?? '512M'
  checkValue('ROCSWEEP_MEMORY', memory, SIZE)
  const engine = engineOf({ storeBytes: parseSize(memory), tempDir: tmpdir() })
  if (step in TASK_STEPS) await TASK_STEPS[step as keyof typeof TASK_STEPS](job, packets, engine)
  else send(DRIVER_STEPS[step as keyof typeof DRIVER_STEPS](job, engine.backend))
}

main().catch((error: Error) => {
  process.stderr.write(error.message)
  process.exitCode = error instanceof RocsweepError ? BAD_INPUT : 1
})
