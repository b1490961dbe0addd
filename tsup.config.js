import { defineConfig } from 'tsup'

// Each entry is one file that needs no other, so a page can load dist/index.js as it is.
const common = { target: 'es2022', splitting: false, silent: true, removeNodeProtocol: false }
const library = { ...common, format: ['esm', 'cjs'], dts: true }

export default defineConfig([
  { ...library, entry: ['src/index.ts'], platform: 'neutral' },
  { ...library, entry: ['src/js.ts'], platform: 'neutral' },
  { ...library, entry: ['src/node.ts'], shims: true },
  // CommonJS starts faster than a module does.
  { ...common, entry: { cli: 'src/cli/main.ts', worker: 'src/node/worker.ts' }, format: 'cjs', shims: true },
])
