// The benchmark panel.

import { BACKEND_NAMES } from '../../report/format.js'
import { grouped } from '../../text.js'
import type { Lap } from '../protocol.js'
import { byId, make, select, setText } from './dom.js'
import { Engine } from './engine.js'

function verdictOf([first, second]: Lap[]): string {
  if (!second) return 'WebAssembly cannot start here, so there is nothing to race.'
  if (first.rocAuc !== second.rocAuc)
    return `The backends disagree: ${first.rocAuc} against ${second.rocAuc}. Please report this.`
  return `WebAssembly ran at ${(second.milliseconds / first.milliseconds).toFixed(1)}× the speed. They agree exactly: ROC AUC ${first.rocAuc}.`
}

function barOf({ backend, milliseconds }: Lap, slowest: number): HTMLElement {
  const bar = make('span', {
    class: `bar ${backend}`,
    style: `width: ${(100 * milliseconds) / slowest}%`,
  })
  const time = `${grouped(Number(milliseconds.toPrecision(3)))} ms`
  return make(
    'div',
    { class: 'lap' },
    make('span', {}, BACKEND_NAMES[backend]),
    make('span', {}, bar),
    make('strong', {}, time),
  )
}

export function setUpRace(): void {
  let engine: Engine | undefined
  byId('race').onclick = async () => {
    engine?.stop()
    engine = new Engine()
    byId('laps').replaceChildren()
    setText('verdict', 'Racing…')
    try {
      const laps = await engine.ask('race', Number(select('race-rows').value))
      const slowest = Math.max(...laps.map(({ milliseconds }) => milliseconds))
      byId('laps').replaceChildren(...laps.map((lap) => barOf(lap, slowest)))
      setText('verdict', verdictOf(laps))
    } catch (error) {
      setText('verdict', (error as Error).message)
    }
    engine.stop()
  }
}
