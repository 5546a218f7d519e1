// Tints the lines that a diff changed, and those of the chosen rewrite.
import { StateEffect, StateField } from '@codemirror/state';
import { Decoration, EditorView } from '@codemirror/view';

/** @import { Lines } from '../engine/lowering.js' */
/** @import { Text } from '@codemirror/state' */

/** @typedef {{ changed: Lines[], chosen: Lines[], span?: { from: number, to: number } }} Marks */

/** @type {import('@codemirror/state').StateEffectType<Partial<Marks>>} */
export const setMarks = StateEffect.define();

/** @type {(marks: Marks, before: Text, move: (position: number) => number, after: Text) => Marks} */
function afterEdit({ changed, chosen }, before, move, after) {
  if (before.lines === after.lines) return { changed, chosen };
  /** @param {number} row */
  const moved = (row) => after.lineAt(move(before.line(Math.min(row + 1, before.lines)).to)).number;
  /** @type {(lines: Lines) => Lines} */
  const follow = ([from, to]) => [moved(from) - 1, moved(from) - 1 + to - from];
  return { changed: changed.map(follow), chosen: chosen.map(follow) };
}

const field = StateField.define({
  create: () => /** @type {Marks} */ ({ changed: [], chosen: [] }),
  update(marks, { docChanged, effects, changes, startState, newDoc }) {
    const given = effects.find((it) => it.is(setMarks))?.value;
    if (given) return { ...marks, ...given };
    if (!docChanged) return marks;
    return afterEdit(marks, startState.doc, (position) => changes.mapPos(position), newDoc);
  },
});

const LINES = {
  changed: Decoration.line({ class: 'changed' }),
  chosen: Decoration.line({ class: 'chosen' }),
};
const SPAN = Decoration.mark({ class: 'chosen-span' });

/**
 * Only for the lines in view, since a large output has a hundred thousand changed ones.
 * @param {EditorView} view
 */
function decorate({ state, viewport }) {
  const { doc } = state;
  const marks = state.field(field);
  const [first, last] = [doc.lineAt(viewport.from).number, doc.lineAt(viewport.to).number];
  const ranges = [];
  for (const kind of /** @type {const} */ (['changed', 'chosen'])) {
    for (const [from, to] of marks[kind]) {
      for (let line = Math.max(from + 1, first); line <= Math.min(to, last); line++) {
        ranges.push(LINES[kind].range(doc.line(line).from));
      }
    }
  }
  const { span } = marks;
  if (span && span.from < span.to && span.to <= doc.length) {
    ranges.push(SPAN.range(span.from, span.to));
  }
  return Decoration.set(ranges, true);
}

export const marks = [field, EditorView.outerDecorations.of(decorate)];
