import { cachedFile } from './cache.js'
import { benchPath, run } from './process.js'

const SOURCE = 'native-auc.cpp'
const FLAGS = ['-std=c++20', '-O3', '-march=native', '-lhwy_contrib', '-lhwy']

const { CXX = 'g++', HIGHWAY } = process.env
const PATHS = HIGHWAY
  ? [`-I${HIGHWAY}/include`, `-L${HIGHWAY}/lib`, `-Wl,-rpath,${HIGHWAY}/lib`]
  : []

/** The path of the native peer, compiled on first use. */
export const nativeProgram = () =>
  cachedFile(SOURCE, 'native-auc', (path) =>
    run(CXX, [benchPath(SOURCE), '-o', path, ...PATHS, ...FLAGS]),
  )
