// Messages name options by their flags. A shell without flags puts its own names in their place.

/** Quoted text, or a flag with the plain word or the quoted text that follows it. */
const QUOTED_OR_FLAG = /"(?:[^"\\]|\\.)*"|(?<![\w-])(--[a-z][a-z-]*)(?: (\w+|"(?:[^"\\]|\\.)*"))?/g

/**
 * Quoted text and the file's name are the user's own, and stay as they are. `withValue` may put the
 * flag and what follows it in other words together.
 */
export function reworded(
  text: string,
  nameOf: (flag: string) => string | undefined,
  file = '',
  withValue?: (flag: string, next: string) => string | undefined,
): string {
  const start = text.startsWith(file) ? file.length : 0
  const rest = text.slice(start).replace(QUOTED_OR_FLAG, (found, flag?: string, next?: string) => {
    if (!flag) return found
    return (next && withValue?.(flag, next)) || (nameOf(flag) ?? flag) + found.slice(flag.length)
  })
  return text.slice(0, start) + rest
}
