// A range input jumps to a finger as soon as it is touched, even if that finger goes on to scroll.

/** In pixels: how far a finger must go to show its direction. */
const LEAST_MOVE = 8

let listening: AbortController | undefined

/**
 * `slid` gets the values that were meant. After any other, `ignored` must put the slider back.
 * A call replaces the one before.
 */
export function onSlide(
  slider: HTMLInputElement,
  slid: (value: number) => void,
  ignored: () => void,
): void {
  let touch: { x: number; y: number; kind?: 'slide' | 'scroll'; value?: number } | undefined

  slider.onpointerdown = ({ pointerType, clientX: x, clientY: y }) => {
    touch = pointerType === 'touch' ? { x, y } : undefined
  }
  slider.onpointermove = ({ clientX, clientY }) => {
    if (!touch || touch.kind) return
    const [across, down] = [clientX - touch.x, clientY - touch.y].map(Math.abs)
    if (Math.max(across, down) >= LEAST_MOVE) touch.kind = across > down ? 'slide' : 'scroll'
  }
  // The browser has taken the touch for a scroll.
  slider.onpointercancel = () => {
    if (touch) touch.kind ??= 'scroll'
  }
  slider.oninput = () => {
    if (!touch || touch.kind === 'slide') return slid(slider.valueAsNumber)
    touch.value = slider.valueAsNumber
    ignored()
  }
  function end(): void {
    const tapped = touch?.kind ? undefined : touch?.value
    touch = undefined
    if (tapped !== undefined) slid(tapped)
  }
  listening?.abort()
  listening = new AbortController()
  for (const type of ['touchend', 'touchcancel'])
    slider.addEventListener(type, end, { signal: listening.signal })
}
