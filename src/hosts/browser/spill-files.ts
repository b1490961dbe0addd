// Spill files in the origin private file system. An open file cannot be unlinked there, so each has
// a Web Lock of the same name, which its worker holds until it ends, however that happens.

const PREFIX = 'rocsweep-spill-'
/** A browser may close an ended worker's file a little after it frees the lock. */
const RETRY_MS = [5, 20, 100, 500, 2500]

/** TypeScript declares this only for programs that are wholly a worker's. */
export interface SyncFile {
  read(into: Uint8Array, options: { at: number }): number
  write(bytes: Uint8Array, options: { at: number }): number
}
type WorkerFileHandle = FileSystemFileHandle & { createSyncAccessHandle(): Promise<SyncFile> }

export function newSpillName(): string {
  return PREFIX + crypto.getRandomValues(new Uint32Array(4)).join('-')
}

/** Never rejects: there may be no file system, and a file that stays is removed by a later run. */
export async function removeSpillFile(name: string): Promise<void> {
  try {
    const folder = await navigator.storage.getDirectory()
    await navigator.locks.request(name, async () => {
      for (const delay of RETRY_MS) {
        const error = await folder.removeEntry(name).catch((error: Error) => error)
        if (!error || error.name === 'NotFoundError') return
        await new Promise((resolve) => setTimeout(resolve, delay))
      }
    })
  } catch {}
}

/** Removes what closed and crashed tabs have left. */
async function removeAbandoned(folder: FileSystemDirectoryHandle): Promise<void> {
  const names: string[] = []
  for await (const name of folder.keys()) if (name.startsWith(PREFIX)) names.push(name)
  for (const name of names) {
    await navigator.locks
      .request(name, { ifAvailable: true }, (lock) => lock && folder.removeEntry(name))
      .catch(() => {})
  }
}

function holdLock(name: string): Promise<void> {
  return new Promise((resolve, reject) => {
    navigator.locks.request(name, () => new Promise(() => resolve())).catch(reject)
  })
}

/** Undefined where the page has no private file system, as on disk or over plain HTTP. */
export async function openSpillFile(name: string): Promise<SyncFile | undefined> {
  try {
    const folder = await navigator.storage.getDirectory()
    await removeAbandoned(folder).catch(() => {})
    await holdLock(name)
    const handle = await folder.getFileHandle(name, { create: true })
    return await (handle as WorkerFileHandle).createSyncAccessHandle()
  } catch {
    return undefined
  }
}
