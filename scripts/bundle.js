// Bundling for browsers, where a worker's script is inlined as a string.
import { build } from 'esbuild'

/** Gives the text, and the files that went into it. `worker` is the text of `#worker-script`. */
export async function bundle(entry, { worker, ...options } = {}) {
  const inline = {
    name: 'worker-script',
    setup({ onResolve, onLoad }) {
      onResolve({ filter: /^#worker-script$/ }, ({ path }) => ({ path, namespace: 'worker' }))
      onLoad({ filter: /^/, namespace: 'worker' }, () => ({ contents: worker, loader: 'text' }))
    },
  }
  const { outputFiles, metafile } = await build({
    entryPoints: [entry],
    bundle: true,
    minify: true,
    write: false,
    metafile: true,
    target: 'es2022',
    legalComments: 'none',
    plugins: [inline],
    ...options,
  })
  return { text: outputFiles[0].text, inputs: Object.keys(metafile.inputs) }
}
