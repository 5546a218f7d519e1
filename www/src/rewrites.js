// The list of rewrites, a page at a time.
import { byId, control, fill, html } from './dom.js';

/** @import { Rewrite } from './engine/lowering.js' */

const PAGE = 100;

/** Whether it changes only the form of the code, and so has no error to show. */
export const isStructural = (/** @type {Rewrite} */ { report }) => report === undefined;

/**
 * The index of the rewrite of the same place, in a lowering with other options; or else -1.
 * @type {(rewrites: Rewrite[], old: Rewrite) => number}
 */
export function findAgain(rewrites, old) {
  const alike = rewrites.filter(
    (it) =>
      it.offset === old.offset &&
      it.operation === old.operation &&
      isStructural(it) === isStructural(old),
  );
  return rewrites.indexOf(alike.find((it) => it.rule === old.rule) ?? alike[0]);
}

export class RewriteList {
  /** @type {Rewrite[]} */
  #rewrites = [];
  #chosen = 0;

  /** @param {(index: number) => void} choose */
  constructor(choose) {
    /** @param {number} index */
    const go = (index) => {
      const last = this.#rewrites.length - 1;
      if (last >= 0) choose(Math.max(0, Math.min(index, last)));
    };
    const list = byId('rewrites');
    list.onclick = ({ target }) => {
      const index = /** @type {Element} */ (target).closest('[role=option]')?.id.split('-')[1];
      if (index) go(Number(index));
    };
    /** @type {Record<string, number>} */
    const steps = {
      ArrowUp: -1,
      ArrowDown: 1,
      PageUp: -10,
      PageDown: 10,
      Home: -Infinity,
      End: Infinity,
    };
    list.onkeydown = (event) => {
      if (!Object.hasOwn(steps, event.key)) return;
      event.preventDefault();
      go(this.#chosen + steps[event.key]);
    };
    byId('earlier').onclick = () => go(this.#first - PAGE);
    byId('later').onclick = () => go(this.#first + PAGE);
  }

  get #first() {
    return this.#chosen - (this.#chosen % PAGE);
  }

  /** @type {(rewrites: Rewrite[], chosen: number) => void} */
  show(rewrites, chosen) {
    [this.#rewrites, this.#chosen] = [rewrites, chosen];
    const [list, first] = [byId('rewrites'), this.#first];
    const options = rewrites.slice(first, first + PAGE).map(({ sourceName, type, where }, at) => {
      const selected = String(first + at === chosen);
      return html(
        'div',
        { role: 'option', id: `rewrite-${first + at}`, 'aria-selected': selected },
        html('code', {}, html('b', {}, sourceName), ` ${type}`),
        html('span', {}, where),
      );
    });
    fill(list, ...options);

    const isPaged = rewrites.length > PAGE;
    byId('rewrite-count').textContent = isPaged ? `${first + 1}–${first + options.length}` : '';
    const more = { earlier: first > 0, later: first + PAGE < rewrites.length };
    for (const [id, hasMore] of Object.entries(more)) {
      Object.assign(control(id), { hidden: !isPaged, disabled: !hasMore });
    }

    const option = options[chosen - first];
    if (!option) return list.removeAttribute('aria-activedescendant');
    list.setAttribute('aria-activedescendant', option.id);
    // `scrollIntoView` would move the page too.
    const least = option.offsetTop + option.offsetHeight - list.clientHeight;
    list.scrollTop = Math.min(Math.max(list.scrollTop, least), option.offsetTop);
  }
}
