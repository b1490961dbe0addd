// The command that gives the same report as the page.

import { SECOND_FILES } from '../../hosts/browser/options.js'
import { FLAGS, flagOf } from '../../option-names.js'
import { OPTIONS } from '../../options/list.js'
import { byId } from './dom.js'
import { pathsOf } from './paths.js'
import { currentState, listen, type Name, type State } from './state.js'

/** For a POSIX shell, where nothing is special between single quotes. */
function quote(word: string): string {
  return /^[\w@%+:,./-][\w@%+:,./=-]*$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`
}

const asPath = (name: string) => (name.startsWith('-') ? `./${name}` : name)

function flagWith(name: string, text: string): string {
  return `${flagOf(name)}${text.startsWith('-') ? '=' : ' '}${quote(text)}`
}

function commandOf(state: State): string {
  const secondFiles = SECOND_FILES.flatMap((role) =>
    pathsOf(state, role).map((path) => flagWith(role, asPath(path))),
  )
  const flags = (Object.keys(OPTIONS) as Name[]).flatMap((name) => {
    const entry = state.entries[name] ?? []
    if (typeof entry === 'object') return entry.map((text) => flagWith(name, text))
    if (entry) return flagOf(name)
    return OPTIONS[name].negation ? FLAGS(name, false) : []
  })
  const parts = pathsOf(state, 'main').map((path) => quote(asPath(path)))
  return ['rocsweep', ...parts, ...secondFiles, ...flags].join(' ')
}

export function setUpCommand(): void {
  const [text, button] = [byId('command-text'), byId('command-copy')]
  listen((state) => {
    text.textContent = commandOf(state)
    button.textContent = 'Copy'
  })
  button.onclick = async () => {
    try {
      await navigator.clipboard.writeText(commandOf(currentState()))
      button.textContent = 'Copied'
    } catch {
      // A page that is not served securely has no clipboard.
      getSelection()?.selectAllChildren(text)
      button.textContent = 'Selected: copy it by hand'
    }
  }
}
