// Small tables with a log, as the paths and contents of their files, and what must come of each.

import { gzipSync } from 'node:zlib'

/** Their AUCs are 1 and 0, so a figure shows which was read. */
const GOOD = 'label,score\n0,0.1\n1,0.9\n'
const STALE = 'label,score\n1,0.1\n0,0.9\n'
const lines = (...records) => records.map((record) => JSON.stringify(record)).join('\n')

const commit = (version, ...actions) => ({
  [`_delta_log/${String(version).padStart(20, '0')}.json`]: lines(...actions),
})
export const add = (path, more = {}) => ({ add: { path, partitionValues: {}, ...more } })
const needs = (...readerFeatures) => ({ protocol: { minReaderVersion: 3, readerFeatures } })
const mapping = (mode) => ({ metaData: { configuration: { 'delta.columnMapping.mode': mode } } })
export const delta = (...actions) => ({
  'a b.csv': GOOD,
  'old.csv': STALE,
  ...commit(0, { protocol: { minReaderVersion: 1 } }, { metaData: {} }, add('a%20b.csv')),
  ...commit(1, ...actions),
})
const VECTOR = { deletionVector: { storageType: 'u', cardinality: 1 } }
const CHECKPOINT = { '_delta_log/00000000000000000001.checkpoint.parquet': '' }

const schema = (id, ...fields) => ({
  'schema-id': id,
  fields: fields.map(([id, name, type = 'double']) => ({ id, name, type })),
})
const FIRST = schema(0, [1, 'label'], [2, 'score'])
const evolved = (...fields) => ({ 'current-schema-id': 1, schemas: [FIRST, schema(1, ...fields)] })
const nested = (id, name) => schema(id, [1, 'model', { fields: [{ id: 2, name, type: 'double' }] }])
function metadata(more = {}, totals = {}) {
  const summary = {
    'total-data-files': '1',
    'total-files-size': String(GOOD.length),
    'total-delete-files': '0',
    ...totals,
  }
  return JSON.stringify({
    'format-version': 2,
    'current-schema-id': 0,
    schemas: [FIRST],
    'current-snapshot-id': 7,
    snapshots: [{ 'snapshot-id': 7, summary }],
    ...more,
  })
}
const iceberg = (text: string | Uint8Array = metadata(), name = 'v10.metadata.json') => ({
  'data/g=1/a.csv': GOOD,
  'metadata/v9.metadata.json': metadata({ 'current-snapshot-id': -1 }),
  [`metadata/${name}`]: text,
})
const SWAPPED = metadata(evolved([1, 'label'], [2, 'old'], [3, 'score']))

const batch = (...paths) =>
  `v1\n${lines(...paths.map((path) => ({ path: `file:///moved/${path}`, action: 'add' })))}`
const stream = (batches) => ({
  'g=a b/a.csv': GOOD,
  'old.csv': STALE,
  ...Object.fromEntries(
    Object.entries(batches).map(([name, text]) => [`_spark_metadata/${name}`, text]),
  ),
})

/** Each has two rows, and an AUC of 1. */
export const READ = Object.entries({
  'delta-uncommitted': delta(),
  'delta-replaced': { ...delta(add('old.csv')), ...commit(2, { remove: { path: 'old.csv' } }) },
  'delta-checkpointed': { ...delta(), ...CHECKPOINT },
  'delta-unused-features': delta(needs('deletionVectors', 'columnMapping'), mapping('none')),
  'delta-restored': {
    ...delta(add('a%20b.csv', VECTOR)),
    ...commit(2, add('a%20b.csv'), { remove: { path: 'a%20b.csv', ...VECTOR } }),
  },
  'delta-label-in-log': {
    ...delta(
      { remove: { path: 'a%20b.csv' } },
      add('x/a.csv', { partitionValues: { label: '0' } }),
      add('y/a.csv', { partitionValues: { label: '1' } }),
    ),
    'x/a.csv': 'score\n0.1\n',
    'y/a.csv': 'score\n0.9\n',
  },
  iceberg: iceberg(),
  'iceberg-gzip': iceberg(gzipSync(metadata()), '00010-a.gz.metadata.json'),
  'iceberg-gzip-last': iceberg(gzipSync(metadata()), 'v10.metadata.json.gz'),
  'iceberg-added-column': iceberg(metadata(evolved([1, 'label'], [2, 'score'], [3, 'note']))),
  stream: stream({ 0: batch('g=a%20b/a.csv'), 1: batch() }),
  'stream-compacted': stream({ 8: batch('old.csv'), '9.compact': batch('g=a%20b/a.csv') }),
})

export const REFUSED = Object.entries({
  'delta-mapped': [delta(mapping('name')), /Delta.*column mapping/],
  'delta-vector': [delta(add('a%20b.csv', VECTOR)), /Delta.*deletion vectors/],
  'delta-feature': [delta(needs('catalogManaged')), /Delta.*feature "catalogManaged"/],
  'delta-later': [delta({ protocol: { minReaderVersion: 4 } }), /Delta.*later than version 3/],
  'delta-cleaned': [{ 'a.csv': GOOD, ...CHECKPOINT }, /Delta.*lacks commit 0.*checkpoints/],
  'delta-gap': [{ ...delta(), ...commit(3) }, /Delta.*lacks commit 2/],
  'delta-missing': [delta(add('gone.csv')), /Delta.*lists gone\.csv/],
  'delta-clone': [delta(add('s3://t/old.csv')), /Delta.*lists s3:\/\/t\/old\.csv/],
  'delta-emptied': [delta({ remove: { path: 'a%20b.csv' } }), /Delta.*lists no file/],
  'delta-damaged': [delta({ add: { path: '%' } }), /Delta.*damaged/],
  'iceberg-renamed': [iceberg(SWAPPED), /Iceberg.*"score" has been renamed/],
  'iceberg-gzip-renamed': [iceberg(gzipSync(SWAPPED), 'v10.gz.metadata.json'), /"score" has been/],
  'iceberg-nested': [
    iceberg(metadata({ schemas: [nested(0, 'p'), nested(1, 'q')], 'current-schema-id': 1 })),
    /Iceberg.*"p" has been renamed/,
  ],
  'iceberg-expired': [
    iceberg(metadata({ schemas: [schema(1, [2, 'score'])], 'current-schema-id': 1 })),
    /Iceberg.*history/,
  ],
  'iceberg-imported': [
    iceberg(metadata({ properties: { 'schema.name-mapping.default': '[]' } })),
    /Iceberg.*name mapping/,
  ],
  'iceberg-extra': [{ ...iceberg(), 'data/old.csv': STALE }, /Iceberg.*1 file .* holds 2/],
  'iceberg-other': [iceberg(metadata({}, { 'total-files-size': '9' })), /Iceberg.*of 9 bytes/],
  'iceberg-deletes': [iceberg(metadata({}, { 'total-delete-files': '1' })), /delete files/],
  'iceberg-no-totals': [iceberg(metadata({}, { 'total-data-files': undefined })), /number or size/],
  'iceberg-rivals': [iceberg(metadata(), '00009-a.metadata.json'), /Iceberg.*catalog/],
  'iceberg-avro': [{ 'data/a.csv': GOOD, 'metadata/snap-1.avro': '' }, /Iceberg.*catalog/],
  'iceberg-later': [iceberg(metadata({ 'format-version': 4 })), /Iceberg.*versions 1 to 3/],
  'iceberg-cut': [iceberg(gzipSync(metadata()).subarray(0, 30)), /Iceberg.*damaged/],
  hudi: [{ 'a.csv': GOOD, '.hoodie/hoodie.properties': '' }, /Hudi.*timeline/],
  'stream-unstarted': [stream({ '.0.tmp': '' }), /Spark streaming.*nothing has been committed/],
  'stream-gap': [stream({ 1: batch('old.csv') }), /Spark streaming.*lacks batch 0/],
  'stream-missing': [stream({ 0: batch('old.csv', 'gone.csv') }), /streaming.*lists gone\.csv/],
})

export const within = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]))
