// Times one verb on one input. The same code runs in Node and in Chromium.
import { timed } from './timing.js';

const VERBS = {
  lower: (engine, input, options) => engine.lower(input, options).code.at(1),
  rewrites: (engine, input, options) => engine.lower(input, options).rewrites,
  verify: (engine, input, options) => engine.verify(input, options),
  evaluate: (engine, input) => engine.evaluate(input, 'f', [3]),
};

/** The name of the engine that reads `file`, in a list that is empty for the core. */
export const languageOf = (file) => ['wgsl', 'glsl'].filter((name) => file.endsWith(`.${name}`));

/** In milliseconds: the quickest of a few calls, once the engine has had time to warm up. */
export function timeVerb(engine, verb, input, options) {
  const [times, deadline] = [[], performance.now() + 300];
  while (times.length < 3 || performance.now() < deadline) {
    times.push(timed(() => VERBS[verb](engine, input, options)));
  }
  return Math.min(...times);
}
