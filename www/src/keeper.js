// Keeps the visitor's work through reloads, Back and Forward. The address holds a link to it, and
// the history entry a copy, which may be larger than any link.
import { fromFragment, toFields, toFragment, toState } from './link.js';

/** @import { State } from './state.js' */

/** Browsers limit how often a page may write its history. */
const PAUSE = 300;
const DRAFT = 'lowerkit-draft';

/** @type {(write: 'pushState' | 'replaceState', state: State, address: string) => boolean} */
function tryToWrite(write, state, address) {
  try {
    history[write](state, '', address);
    return true;
  } catch {
    return false;
  }
}

/** What was not yet in the history when this tab last left this address. */
function takeDraft() {
  try {
    const { address, fields } = JSON.parse(sessionStorage.getItem(DRAFT) ?? '{}');
    sessionStorage.removeItem(DRAFT);
    const [visit] = /** @type {PerformanceNavigationTiming[]} */ (
      performance.getEntriesByType('navigation')
    );
    return address === location.href && visit.type !== 'navigate' ? toState(fields) : undefined;
  } catch {
    return undefined;
  }
}

export class Keeper {
  /** @type {State | undefined} */
  #unsaved;
  #timer = 0;

  constructor() {
    addEventListener('pagehide', () => this.#leaveDraft());
    // Where the work cannot be kept, the browser asks before it leaves.
    addEventListener('beforeunload', (event) => this.#leaveDraft() || event.preventDefault());
  }

  #leaveDraft() {
    try {
      if (!this.#unsaved) sessionStorage.removeItem(DRAFT);
      else
        sessionStorage.setItem(
          DRAFT,
          JSON.stringify({ address: location.href, fields: toFields(this.#unsaved) }),
        );
      return true;
    } catch {
      return !this.#unsaved;
    }
  }

  /** Saves a state after a pause. */
  keep(/** @type {State} */ state) {
    this.forget();
    this.#unsaved = state;
    this.#timer = window.setTimeout(() => this.save(state), PAUSE);
  }

  /** Drops what `keep` has not yet saved. */
  forget() {
    clearTimeout(this.#timer);
    this.#unsaved = undefined;
  }

  /**
   * @param {State} state
   * @returns {Promise<string | undefined>} Its link, unless it is too large for one.
   */
  async save(state) {
    this.#unsaved = state;
    const fragment = await toFragment(state);
    const link = new URL(fragment ?? '', location.href).href;
    if (this.#unsaved === state && tryToWrite('replaceState', state, link)) this.forget();
    return fragment && link;
  }

  /** Leaves one state behind the Back button, and goes on to the next. */
  advance(/** @type {State} */ left, /** @type {State} */ next) {
    tryToWrite('replaceState', left, location.href);
    tryToWrite('pushState', next, location.href);
  }

  /**
   * The state of the current history entry, if it has one. `isLink` says that the address gave it.
   * Throws an error whose message is for the visitor.
   * @returns {Promise<{ state: State | undefined, isLink: boolean }>}
   */
  async read() {
    this.forget();
    /** @type {State | undefined} */
    const kept = takeDraft() ?? history.state ?? undefined;
    if (kept || location.hash.length < 2) return { state: kept, isLink: false };
    return { state: await fromFragment(location.hash), isLink: true };
  }
}
