// Runs jobs off the page's thread, and answers them in order.
import { languageOf } from './language.js';
import { loadCore } from './load.js';
import { lowerForDisplay } from './lowering.js';
import { evaluateAll, listOperations, measure } from './measuring.js';

export const JOBS = {
  /** @param {{ bytes: Uint8Array, name: string }} file */
  identify: async ({ bytes, name }) => (await loadCore()).identify(bytes, name),
  language: languageOf,
  lower: lowerForDisplay,
  /** @param {Parameters<typeof measure>[0]} request */
  measure: (request) => measure(request, (progress) => postMessage({ progress })),
  evaluate: evaluateAll,
  operations: listOperations,
};

let queue = Promise.resolve();

/** @param {MessageEvent<{ name: keyof typeof JOBS, request: never }>} event */
self.onmessage = ({ data: { name, request } }) => {
  queue = queue.then(async () => {
    try {
      postMessage({ value: await JOBS[name](request) });
    } catch (error) {
      postMessage({ failure: error instanceof Error ? error.message : String(error) });
    }
  });
};
