import { type FileSweep, sweepFile } from 'rocsweep/browser'
import { plots } from 'rocsweep/plot'

const byId = (id: string) => document.getElementById(id) as HTMLElement
const [picker, slider] = ['file', 'threshold'].map(byId) as HTMLInputElement[]

let reading = new AbortController()
let swept: FileSweep | undefined

async function showThreshold(): Promise<void> {
  if (!swept) return
  const { report } = swept
  const point = await swept.at(slider.valueAsNumber)
  byId('counts').textContent =
    `From ${point.threshold.toPrecision(3)}: ${point.tp} caught, ${point.fn} missed, ${point.fp} false alarms`
  // A plot marks each model's operating point. Its text is escaped, so it is safe as HTML.
  const drawn = plots({ ...report, models: [{ ...report.models[0], operatingPoint: point }] })
  byId('plots').innerHTML = drawn.roc + drawn['precision-recall']
}

async function open(file: File | undefined): Promise<void> {
  if (!file) return
  reading.abort()
  swept?.close()
  swept = undefined
  byId('results').hidden = true
  reading = new AbortController()
  const { signal } = reading
  try {
    swept = await sweepFile(file, {
      plotPoints: true,
      signal,
      onProgress({ stage, rows }) {
        byId('status').textContent = `${stage}: ${rows} rows`
      },
    })
    const { rows, models } = swept.report
    const scores = models[0].curves?.thresholds.filter(Number.isFinite) ?? []
    const [lowest, highest] = [Math.min(...scores), Math.max(...scores)]
    Object.assign(slider, { min: lowest, max: highest, value: (lowest + highest) / 2 })
    await showThreshold()
    byId('status').textContent = `${rows} rows, ROC AUC ${models[0].rocAuc.toFixed(4)}`
    byId('results').hidden = false
  } catch (error) {
    if (!signal.aborted) byId('status').textContent = (error as Error).message
  }
}

slider.oninput = showThreshold
picker.onchange = () => open(picker.files?.[0])
byId('drop').ondragover = (event) => event.preventDefault()
byId('drop').ondrop = (event) => {
  event.preventDefault()
  open(event.dataTransfer?.files[0])
}
