// Builds the array API a second time, as one module for each source file. Bundlers are pointed to
// these, since they can leave out a whole module that is not used, but not most of one large file.
// tsup cannot write such modules, so this one step uses Rollup.
import { readFileSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import { build, transform } from 'esbuild'
import { rollup } from 'rollup'
import { portableLoader } from './loader.js'
import { notice } from './notices.js'

/** Each library becomes one ES module, since some are CommonJS and users do not install them. */
const packages = {
  name: 'packages',
  resolveId(name, importer) {
    if (!importer || /^[.#]/.test(name)) return null
    return { id: resolve('src/vendor', `${name.replace('@', '')}.js`), meta: { name } }
  },
  async load(id) {
    const { name } = this.getModuleInfo(id).meta
    if (!name) return null
    const { outputFiles } = await build({
      entryPoints: [name],
      bundle: true,
      format: 'esm',
      target: 'es2022',
      write: false,
      plugins: [portableLoader],
    })
    return `${notice}\n${outputFiles[0].text}`
  },
}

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
  plugins: [packages, typescript],
  treeshake: { moduleSideEffects: false },
})
await bundle.write({
  dir: 'dist/modules',
  preserveModules: true,
  preserveModulesRoot: 'src',
})
