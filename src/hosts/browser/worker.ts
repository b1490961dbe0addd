// The entry point of the worker that is inlined in rocsweep/browser.

import { listen } from './main-thread.js'
import { tableServices } from './services.js'

listen(tableServices)
