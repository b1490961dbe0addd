// Redrawing a part of the page without taking from the visitor what they did in it.

/** What can have the focus, be scrolled or be unfolded, each under a key that outlives a redraw. */
function controlsIn(root: HTMLElement): Map<string, HTMLElement> {
  const counts = new Map<string, number>()
  const controls = root.querySelectorAll<HTMLElement>('a, button, input, summary, [tabindex]')
  return new Map(
    Array.from(controls, (control) => {
      const name = control.id || control.getAttribute('aria-label') || control.textContent
      const kind = `${control.tagName} ${name}`
      counts.set(kind, (counts.get(kind) ?? 0) + 1)
      return [`${counts.get(kind)} ${kind}`, control]
    }),
  )
}

const foldOf = (control: HTMLElement) =>
  control.tagName === 'SUMMARY' ? control.closest('details') : null

/** Keeps the focus, how far each table is scrolled, and which folds are open. */
export function keepingControls(root: HTMLElement, redraw: () => void): void {
  const before = Array.from(controlsIn(root), ([key, control]) => ({
    key,
    hadFocus: control === document.activeElement,
    scrollLeft: control.scrollLeft,
    wasOpen: foldOf(control)?.open,
  }))
  redraw()
  const after = controlsIn(root)
  for (const { key, hadFocus, scrollLeft, wasOpen } of before) {
    const control = after.get(key)
    if (!control) continue
    foldOf(control)?.toggleAttribute('open', wasOpen)
    if (scrollLeft) control.scrollLeft = scrollLeft
    if (hadFocus) control.focus({ preventScroll: true })
  }
}

/** The words above an element grow and shrink, which must not move it once they are out of sight. */
export function keepingPlace(element: HTMLElement, change: () => void): void {
  const { top } = element.getBoundingClientRect()
  change()
  const shift = element.getBoundingClientRect().top - top
  if (top < 0 && shift !== 0) scrollBy(0, shift)
}
