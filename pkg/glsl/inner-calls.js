// A call may meet several of our patches: a context's, its prototype's, and those of another copy
// of lowerkit. Only the outermost acts.
import { sharedMap } from '../live/shared.js';

const states = sharedMap('webgl.calls');
if (!states.has(globalThis)) states.set(globalThis, { depth: 0 });
const state = states.get(globalThis);

export const isInnerCall = () => state.depth > 0;

/**
 * @template T
 * @param {() => T} action Our patches pass on whatever it calls.
 */
export function withInnerCalls(action) {
  state.depth++;
  try {
    return action();
  } finally {
    state.depth--;
  }
}
