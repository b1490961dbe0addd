// Files that rocsweep does not read, told by their first bytes, each with what to do instead.

import { hexText } from './spelling.js'

const SAVE = 'Save the table as Parquet or CSV'
const pipe = (command: string) => `Unpack it through a pipe: ${command} FILE | rocsweep -`

const KNOWN: [signature: RegExp, kind: string, remedy: string][] = [
  [/^425a683.314159/, 'compressed with bzip2', pipe('bzip2 -dc')],
  [/^fd377a585a00/, 'compressed with xz', pipe('xz -dc')],
  [/^28b52ffd/, 'compressed with Zstandard', pipe('zstd -dc')],
  [/^04224d18/, 'compressed with LZ4', pipe('lz4 -dc')],
  [/^377abcaf271c|^526172211a07/, 'a 7z or RAR archive', 'Unpack it first.'],
  [/^.{514}7573746172(?:00|202000)/, 'a tar archive', 'Unpack it first.'],
  [
    /^d0cf11e0a1b11ae1/,
    'an old Excel workbook (.xls), or one with a password',
    'Save it as .xlsx without a password, or as CSV.',
  ],
  [/^800[2-5]/, 'a Python pickle', `${SAVE}, with to_parquet or to_csv in pandas.`],
  [/^4f5243(?:[01][0-8b-cef]|0a0[0-8])/, 'an ORC file', `${SAVE}.`],
  [/^4f626a01/, 'an Avro file', `${SAVE}.`],
  [/^894844460d0a/, 'an HDF5 file', `${SAVE}.`],
  [/^53514c69746520666f726d6174203300/, 'an SQLite database', `${SAVE}.`],
  [/^580a0000|^5244583[23]0a/, 'R data (.rds or .RData)', 'Save the table with write.csv.'],
  [/^255044462d/, 'a PDF document', `${SAVE}.`],
  [/^fffe0000|^0000feff/, 'UTF-32 text', 'Save it as UTF-8.'],
]

/** What is wrong with a file that starts with `head`, unless it can be text. */
export function foreignProblem(head: Uint8Array): string | undefined {
  const hex = hexText(head)
  const known = KNOWN.find(([signature]) => signature.test(hex))
  if (known) return `this is ${known[1]}, which rocsweep does not read. ${known[2]}`
  // Text may hold a stray control character, and Hive puts byte 1 between fields.
  const controls = head.filter(
    (byte) => byte !== 1 && (byte < 0x09 || (byte > 0x0d && byte < 0x1a)),
  )
  if (controls.length <= Math.max(1, head.length / 50)) return undefined
  return 'this is binary data in a format that rocsweep does not know. It reads delimited text, JSON, Parquet, Arrow, NumPy and .xlsx files.'
}
