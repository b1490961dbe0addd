// Compiles each module under assembly/ and wraps it as text, so no bundler needs configuring.
// The text is hexadecimal, which gzips a fifth smaller than base64.
// The debug build keeps its functions' names, and the tests run on it.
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
      const hex = Buffer.from(binary).toString('hex')
      writeFileSync(`build/${target}/${name}.ts`, `export default '${hex}' as string\n`)
    }
    const { error } = await asc.main(args, { stderr: process.stderr, writeFile })
    if (error) throw error
  }
}
