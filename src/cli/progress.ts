import type { Progress } from '../options/types.js'
import { counted } from '../text.js'

const BAR_WIDTH = 24
const REDRAW_MS = 100
const CLEAR_LINE = '\r\x1b[K'

/**
 * A bar that redraws one line of standard error, if that is a terminal. A quick run ends before it
 * first shows.
 */
export function progressBar(): {
  show(progress: Progress): void
  clear(): void
} {
  let drawnAt = Date.now()
  let isShown = false
  return {
    show({ stage, rows, fraction }) {
      if (Date.now() - drawnAt < REDRAW_MS) return
      drawnAt = Date.now()
      const terminal = process.stderr
      if (!terminal.isTTY) return
      isShown = true
      const done = Math.min(1, fraction ?? 0)
      const bar = '█'.repeat(Math.round(done * BAR_WIDTH)).padEnd(BAR_WIDTH, '░')
      const gauge = fraction === undefined ? '' : `${bar} ${Math.floor(100 * done)}%  `
      const line = `${stage.padEnd(11)}${gauge}${counted(rows, 'row')}`
      terminal.write(CLEAR_LINE + line.slice(0, (terminal.columns || 80) - 1))
    },
    clear() {
      if (isShown) process.stderr.write(CLEAR_LINE)
      isShown = false
    },
  }
}
