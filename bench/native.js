import { cachedFile } from './cache.js'
import { benchPath, run } from './process.js'

const SOURCE = 'native-auc.cpp'
const FLAGS = ['-std=c++20', '-O3', '-march=native', '-lhwy_contrib', '-lhwy']

/** The path of the native peer, compiled on first use. */
export const nativeProgram = () =>
  cachedFile(SOURCE, 'native-auc', (path) =>
    run(process.env.CXX ?? 'g++', [benchPath(SOURCE), '-o', path, ...FLAGS]),
  )
