// Where the command line writes.

export interface Terminal {
  /** To standard output. */
  print(pieces: Iterable<string>): Promise<void>
  /** To standard error. */
  tell(text: string): void
}

/**
 * A failed write ends the process with `status`. The streams are slow to set up, so each waits for
 * its first use.
 */
export function standardStreams(status: number): Terminal {
  /** Without a listener, such an error would exit with the status of a failed gate. */
  function onTellError({ code }: NodeJS.ErrnoException): void {
    if (code !== 'EPIPE')
      process.once('exit', () => {
        process.exitCode ||= status
      })
  }

  function tell(text: string): void {
    if (process.stderr.listenerCount('error') === 0) process.stderr.on('error', onTellError)
    process.stderr.write(text)
  }

  function onPrintError(error: NodeJS.ErrnoException): void {
    // A reader that has seen enough, such as head, is no failure.
    if (error.code === 'EPIPE') return
    tell(`rocsweep: Cannot write the report: ${error.message}\n`)
    process.exit(status)
  }

  async function print(pieces: Iterable<string>): Promise<void> {
    process.stdout.on('error', onPrintError)
    for (const piece of pieces) {
      const hasFailed = await new Promise((resolve) => process.stdout.write(piece, resolve))
      if (hasFailed) return
    }
  }

  return { print, tell }
}
