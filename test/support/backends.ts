import * as wasm from '../../src/index.js'
import * as js from '../../src/js.js'

export type Api = typeof wasm

/** For `describe.each`: one suite runs against both entries. */
export const backends: { name: 'wasm' | 'js'; api: Api }[] = [
  { name: 'wasm', api: wasm },
  { name: 'js', api: js },
]

/** The error that `call` throws, for tests that look at its code as well as its message. */
export function errorOf(call: () => unknown): unknown {
  try {
    call()
  } catch (error) {
    return error
  }
  throw new Error('Expected an error, but the call returned.')
}
