// The boxes that say which types the device lacks.
import { byId, fill, html } from './dom.js';
import { targetOf } from './state.js';

/** @import { State } from './state.js' */

const WIDE = ['f64', 'i64'];
const TYPES = ['f16', ...WIDE, 'i16', 'i8'];

/** Those that lowerkit can do without in each language. */
const EMULATED = { llvm: WIDE, wgsl: ['f16', ...WIDE], glsl: [], spirv: TYPES };

/** @type {(state: State, type: string) => boolean} */
const isLackedAnyway = (state, type) => targetOf(state) === 'webgpu' && WIDE.includes(type);

export class TypeBoxes {
  #boxes = TYPES.map((value) => html('input', { type: 'checkbox', value }));
  #change;

  /** @param {(change: Partial<State>) => void} change */
  constructor(change) {
    this.#change = change;
    fill(byId('types'), ...this.#boxes.map((box) => html('label', {}, box, box.value)));
  }

  /** @param {State} state */
  show(state) {
    const { format, expand, keep } = state;
    for (const box of this.#boxes) {
      const type = box.value;
      const isDefault = isLackedAnyway(state, type);
      box.checked = expand.includes(type) || (isDefault && !keep.includes(type));
      // One that a link has set stays, so that it can be cleared.
      box.disabled = !box.checked && !EMULATED[format].some((it) => it === type);
      /** @type {(list: string[], has: boolean) => string[]} */
      const revised = (list, has) => list.filter((it) => it !== type).concat(has ? type : []);
      box.onchange = () =>
        this.#change({
          expand: revised(expand, box.checked && !isDefault),
          keep: revised(keep, !box.checked && isDefault),
        });
    }
    const hint =
      format === 'glsl' ? 'WebGL’s GLSL has none of these.' : 'The output does without them.';
    fill(byId('types-hint'), hint);
  }
}
