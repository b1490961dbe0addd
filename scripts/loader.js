// @assemblyscript/loader does two things on import that the array API must not: it needs a
// TextDecoder, which a bare context such as jsdom's lacks, and it assigns to Object, which may be
// frozen. It decodes strings itself where its decoder fails, so both can be made optional.
import { readFileSync } from 'node:fs'

export const portableLoader = {
  name: 'portable-loader',
  setup({ onLoad }) {
    onLoad({ filter: /@assemblyscript[/\\]loader[/\\]index\.js$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8')
        .replace('new TextDecoder(', 'globalThis.TextDecoder && new TextDecoder(')
        .replace('Object.hasOwn = Object.hasOwn ||', 'Object.hasOwn ||='),
    }))
  },
}
