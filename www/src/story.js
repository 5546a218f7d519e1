// One sentence on what changed, and why.
import { byId, fill, html } from './dom.js';
import { exampleOf } from './examples.js';
import { count } from './numbers.js';

/** @import { Rewrite } from './engine/lowering.js' */
/** @import { State } from './state.js' */

/** Names the rewrite with the gravest risk, in the engine's words. */
function storyOf(/** @type {Rewrite[] | undefined} */ rewrites) {
  if (!rewrites) return 'lowerkit cannot lower this yet: the error is under the input.';
  if (rewrites.length === 0) return 'lowerkit found nothing to change, with these options.';
  const { sourceName, where, risk } = rewrites.reduce((a, b) => (b.rank < a.rank ? b : a));
  const others =
    rewrites.length > 1 ? `, and made ${count(rewrites.length - 1, 'other rewrite')}` : '';
  return `lowerkit replaced \`${sourceName}\` at ${where} (${risk})${others}.`;
}

/** @param {string} story */
function tell(story) {
  fill(byId('story'), ...story.split('`').map((it, at) => (at % 2 ? html('code', {}, it) : it)));
}

/** An example's story needs no engine, so it is told at once. */
export const startStory = (/** @type {State} */ state) => tell(exampleOf(state)?.story ?? '');

/** @type {(state: State, rewrites: Rewrite[] | undefined) => void} */
export const showStory = (state, rewrites) =>
  tell((rewrites && exampleOf(state)?.story) ?? storyOf(rewrites));
