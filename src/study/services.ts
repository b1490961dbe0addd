// A helper thread's side of jobs.ts.

import { spacedScores } from '../analyses/folding-pass.js'
import { ANALYSES } from '../analyses/list.js'
import { tallyingPass } from '../analyses/tallying.js'
import type { Job, Pass } from '../engine/pass.js'
import type { Engine } from '../engine/ranges.js'
import { runNow } from '../engine/work.js'
import { Workspace } from '../engine/workspace.js'
import type { JobServices } from './host.js'

type AnyPass = Pass<unknown, unknown, unknown>

export function passNamed(name: string): AnyPass {
  const passes = [tallyingPass, spacedScores, ...ANALYSES.flatMap(({ passes = [] }) => passes)]
  return passes.find((pass) => pass.name === name) as AnyPass
}

/** `workspaces` holds, by id, what this thread has stored. Scans put theirs there too. */
export function jobServices(engine: Engine, workspaces: Map<number, Workspace>): JobServices {
  let current: { pass: AnyPass; job: Job<unknown, unknown>; workspace: Workspace }
  return {
    beginJob(id, name, job) {
      const workspace = new Workspace(engine, job.shapes ?? {}, true)
      workspaces.set(id, workspace)
      current = {
        pass: passNamed(name),
        job,
        workspace,
      }
    },
    runTask(input, span, given) {
      const { pass, job, workspace } = current
      return runNow(pass.run({ ...job.inputs[input], span, given, workspace }))
    },
    finishJob: () => current.workspace.finish(),
    release(id) {
      workspaces.get(id)?.release()
      workspaces.delete(id)
    },
  }
}
