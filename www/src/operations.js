// The menu that expands or keeps single operations.
import { byId, control, fill, html, messageOf, notify } from './dom.js';

/** @import { Format, State } from './state.js' */

const MODES = /** @type {const} */ (['auto', 'expand', 'keep']);
const MOST_ROWS = 200;

export class OperationsMenu {
  /** @type {Pick<State, 'format' | 'expand' | 'keep'>} */
  #state = { format: 'llvm', expand: [], keep: [] };
  /** @type {Map<Format, string[]>} */
  #known = new Map();
  /** @type {string[]} The input's operations, which come first. */
  used = [];
  #change;

  /**
   * @param {(change: Partial<State>) => void} change
   * @param {(format: Format) => Promise<string[]>} listKnown
   */
  constructor(change, listKnown) {
    this.#change = change;
    const menu = /** @type {HTMLDetailsElement} */ (byId('operations'));
    menu.ontoggle = async () => {
      if (!menu.open) return;
      this.#list();
      const { format } = this.#state;
      if (this.#known.has(format)) return;
      try {
        this.#known.set(format, await listKnown(format));
        this.#list();
      } catch (error) {
        notify(messageOf(error));
      }
    };
    menu.onkeydown = ({ key }) => {
      if (key !== 'Escape') return;
      menu.open = false;
      menu.querySelector('summary')?.focus();
    };
    for (const type of ['pointerdown', 'focusin']) {
      addEventListener(type, (event) => {
        if (!event.composedPath().includes(menu)) menu.open = false;
      });
    }
    control('operation-filter').oninput = () => this.#list();
  }

  /** @param {State} state */
  show(state) {
    this.#state = state;
    const parts = /** @type {const} */ (['expand', 'keep'])
      .filter((mode) => state[mode].length > 0)
      .map((mode) => `${mode} ${state[mode].join(', ')}`);
    byId('overrides').textContent = parts.join('; ');
  }

  #list() {
    const { format, expand, keep } = this.#state;
    const known = this.#known.get(format) ?? [];
    const wanted = control('operation-filter').value.trim();
    const names = [...new Set([...expand, ...keep, ...this.used, ...known])];
    const found = names
      .filter((name) => name.toLowerCase().includes(wanted.toLowerCase()))
      .slice(0, MOST_ROWS);
    if (wanted && !found.includes(wanted)) found.push(wanted);
    const list = byId('operation-list');
    const focused = list.querySelector(':focus')?.getAttribute('name');
    fill(list, ...found.map((name) => this.#row(name)));
    for (const radio of list.querySelectorAll('input')) {
      if (radio.checked && radio.name === focused) radio.focus();
    }
  }

  /** @param {string} name */
  #row(name) {
    const current = MODES.find((mode) => mode !== 'auto' && this.#state[mode].includes(name));
    const radios = MODES.map((mode) => {
      const radio = html('input', { type: 'radio', name: `operation ${name}` });
      radio.checked = mode === (current ?? 'auto');
      /** @param {'expand' | 'keep'} list */
      const revised = (list) =>
        this.#state[list].filter((it) => it !== name).concat(list === mode ? name : []);
      radio.onchange = () => this.#change({ expand: revised('expand'), keep: revised('keep') });
      return html('label', {}, radio, mode);
    });
    const group = html(
      'div',
      { class: 'segments', role: 'radiogroup', 'aria-label': name },
      ...radios,
    );
    return html('div', { class: 'operation' }, html('code', {}, name), group);
  }
}
