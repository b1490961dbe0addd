// A helper thread's side of jobs.ts.

import { ANALYSES } from '../analyses/list.js'
import type { Job, Pass } from '../engine/pass.js'
import type { Engine } from '../engine/ranges.js'
import { runNow } from '../engine/work.js'
import { Workspace } from '../engine/workspace.js'
import type { JobServices } from './host.js'
import { sweepPass } from './sweep-pass.js'

/** `workspaces` holds, by id, what this thread has stored. Scans put theirs there too. */
export function jobServices(engine: Engine, workspaces: Map<number, Workspace>): JobServices {
  const passes = [sweepPass, ...ANALYSES.flatMap(({ passes = [] }) => passes)] as Pass<
    unknown,
    unknown,
    unknown
  >[]
  let current: { pass: (typeof passes)[0]; job: Job<unknown, unknown>; workspace: Workspace }
  return {
    beginJob(id, name, job) {
      const workspace = new Workspace(engine, job.shapes ?? {}, true)
      workspaces.set(id, workspace)
      current = {
        pass: passes.find((pass) => pass.name === name) as (typeof passes)[0],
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
