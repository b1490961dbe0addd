// Compiles each module under assembly/ and wraps it as base64, so no bundler needs configuring.
// The debug build keeps its assertions, and the tests run on it.
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs'
import asc from 'assemblyscript/asc'

const modules = readdirSync('assembly', { withFileTypes: true }).filter((entry) =>
  entry.isDirectory(),
)

for (const target of ['release', 'debug']) {
  mkdirSync(`build/${target}`, { recursive: true })
  for (const { name } of modules) {
    const args = [
      '--config',
      `assembly/${name}/asconfig.json`,
      '--target',
      target,
      '--outFile',
      `${name}.wasm`,
    ]
    const writeFile = (_, binary) => {
      const base64 = Buffer.from(binary).toString('base64')
      writeFileSync(`build/${target}/${name}.ts`, `export default '${base64}' as string\n`)
    }
    const { error } = await asc.main(args, { stderr: process.stderr, writeFile })
    if (error) throw error
  }
}
