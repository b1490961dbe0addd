// Files and folders, dropped or chosen. A file from a folder gets its relative path as its name.

import { byId, input } from './dom.js'
import { isMarker } from './paths.js'

const atPath = (file: File, path: string) => (path.includes('/') ? new File([file], path) : file)

/** An empty log means that nothing is committed, so such a folder is kept, as an empty file. */
function folderAt(path: string, files: File[][]): File[] {
  return files.length > 0 ? files.flat() : [new File([], `${path}/`)].filter(isMarker)
}

async function childrenOf(folder: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const reader = folder.createReader()
  const children: FileSystemEntry[] = []
  // Each call gives only some of them.
  for (;;) {
    const more = await new Promise<FileSystemEntry[]>((done, fail) =>
      reader.readEntries(done, fail),
    )
    if (more.length === 0) return children
    children.push(...more)
  }
}

async function filesIn(entry: FileSystemEntry): Promise<File[]> {
  if (entry.isDirectory) {
    const children = await childrenOf(entry as FileSystemDirectoryEntry)
    return folderAt(entry.fullPath.slice(1), await Promise.all(children.map(filesIn)))
  }
  const file = await new Promise<File>((done, fail) =>
    (entry as FileSystemFileEntry).file(done, fail),
  )
  return [atPath(file, entry.fullPath.slice(1))]
}

async function filesBehind(handle: FileSystemHandle, path = handle.name): Promise<File[]> {
  if (handle.kind === 'file')
    return [atPath(await (handle as FileSystemFileHandle).getFile(), path)]
  const files: File[][] = []
  for await (const [name, child] of handle as unknown as AsyncIterable<[string, FileSystemHandle]>)
    files.push(await filesBehind(child, `${path}/${name}`))
  return folderAt(path, files)
}

/** In a page opened from disk, Chromium lists a folder only through a handle, which other browsers lack. */
function filesOfItem(
  item: DataTransferItem & { getAsFileSystemHandle?(): Promise<FileSystemHandle> },
) {
  const entry = item.webkitGetAsEntry()
  if (!entry?.isDirectory) return item.getAsFile() ?? []
  return item.getAsFileSystemHandle?.().then(filesBehind) ?? filesIn(entry)
}

async function filesOfDrop({ items }: DataTransfer): Promise<File[]> {
  const files = await Promise.all([...items].map(filesOfItem)).catch((cause) => {
    throw new Error('This browser could not read the dropped folder. Use “Choose a folder”.', {
      cause,
    })
  })
  if (files.flat().length === 0) throw new Error('The folder holds no files.')
  return files.flat()
}

interface Receivers {
  chosen(files: File[]): void
  dropped(files: File[], target: Element): void
  failed(error: Error): void
}

export function onFilesChosen({ chosen, dropped, failed }: Receivers): void {
  for (const field of [input('file'), input('folder')]) {
    field.onchange = () => {
      const files = Array.from(field.files ?? [], (file) => atPath(file, file.webkitRelativePath))
      field.value = ''
      if (files.length > 0) chosen(files)
    }
  }
  byId('choose-folder').onclick = () => input('folder').click()
  for (const type of ['dragover', 'dragleave', 'drop'] as const) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes('Files')) return
      event.preventDefault()
      document.body.classList.toggle('dropping', type === 'dragover')
      if (type !== 'drop') return
      const target = event.target as Element
      filesOfDrop(event.dataTransfer)
        .then((files) => dropped(files, target))
        .catch(failed)
    })
  }
}
