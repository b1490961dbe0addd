// V8 numbers the format of `serialize`, and cannot read a later one than it writes.

import { serialize } from 'node:v8'

/** The number follows a tag of one byte. */
export const formatOf = (serialized: Uint8Array) => serialized[1]

export const ownFormat = () => formatOf(serialize(null))
