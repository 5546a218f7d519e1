// Runs a model in Node on lavapipe, which has f16.
import { fork } from 'node:child_process';
import { environmentOf } from '../shaders/drivers.js';

/**
 * `settings` are a `build`, a model's `file`, and any `lowering`, as options for lowerGpu. `run`
 * gives a task's `result`, its CPU time in `milliseconds`, and the `shaders` that Dawn has seen.
 */
export async function openOnLavapipe(settings) {
  // V8 would spend half a minute optimizing the library's wasm, and that would be timed.
  const options = { env: environmentOf('lavapipe'), execArgv: ['--liftoff-only'], silent: true };
  const worker = fork(new URL('worker.js', import.meta.url), [JSON.stringify(settings)], options);
  let printed = '';
  const keep = (text) => {
    printed += text;
  };
  for (const stream of [worker.stdout, worker.stderr]) stream.on('data', keep);
  const stopped = new Promise((resolve) => worker.on('close', resolve));
  const failure = stopped.then(() => Promise.reject(new Error(`the worker stopped:\n${printed}`)));
  const answer = () =>
    Promise.race([new Promise((resolve) => worker.once('message', resolve)), failure]);
  await answer();
  return {
    run(task) {
      worker.send(task);
      return answer();
    },
    close: () => worker.disconnect(),
  };
}
