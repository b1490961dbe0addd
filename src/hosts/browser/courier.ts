// Posts messages whose rows are in buffers that are transferred, and later returned for reuse.
// Copying to fresh memory would take as long as the work that a helper saves.

const MAX_SPARE = 32

interface Envelope<Message> {
  message: Message
  lent: ArrayBuffer[]
  returned: ArrayBuffer[]
}

export class Courier<Out, In> {
  private spare: ArrayBuffer[] = []
  private readonly lent: ArrayBuffer[] = []
  private readonly returned: ArrayBuffer[] = []

  /** `receive` calls `giveBack` once it has used the message's rows. */
  constructor(
    private readonly port: MessagePort,
    receive: (message: In, giveBack: () => void) => void,
  ) {
    port.onmessage = ({ data }: MessageEvent<Envelope<In>>) => {
      this.spare = [...this.spare, ...data.returned].slice(-MAX_SPARE)
      receive(data.message, () => this.returned.push(...data.lent))
    }
  }

  /** Returns a buffer that will be transferred with the next message. */
  readonly lend = (bytes: number): ArrayBuffer => {
    const size = 2 ** Math.ceil(Math.log2(Math.max(8, bytes)))
    const at = this.spare.findIndex(({ byteLength }) => byteLength === size)
    this.lent.push(at < 0 ? new ArrayBuffer(size) : this.spare.splice(at, 1)[0])
    return this.lent[this.lent.length - 1]
  }

  post(message: Out): void {
    const [lent, returned] = [this.lent.splice(0), this.returned.splice(0)]
    this.port.postMessage({ message, lent, returned } satisfies Envelope<Out>, [
      ...lent,
      ...returned,
    ])
  }
}
