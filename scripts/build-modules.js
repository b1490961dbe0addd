// Builds the array API a second time, as one module for each source file. Bundlers are pointed to
// these, since they can leave out a whole module that is not used, but not most of one large file.
import { readFileSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import { transform } from 'esbuild'
import { rollup } from 'rollup'

const typescript = {
  name: 'typescript',
  resolveId(name, importer) {
    if (name.startsWith('#wasm/')) return resolve(`build/release/${name.slice(6)}.ts`)
    return importer && resolve(dirname(importer), name.replace(/\.js$/, '.ts'))
  },
  async load(path) {
    const { code } = await transform(readFileSync(path, 'utf8'), { loader: 'ts', target: 'es2022' })
    return code
  },
}

const bundle = await rollup({
  input: ['src/index.ts', 'src/js.ts'],
  plugins: [typescript],
  treeshake: { moduleSideEffects: false },
})
await bundle.write({
  dir: 'dist/modules',
  preserveModules: true,
  preserveModulesRoot: 'src',
})
