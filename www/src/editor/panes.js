// The input and the output, side by side.
import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { syntaxHighlighting } from '@codemirror/language';
import { setDiagnostics } from '@codemirror/lint';
import { searchKeymap } from '@codemirror/search';
import { Compartment, EditorState } from '@codemirror/state';
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from '@codemirror/view';
import { classHighlighter } from '@lezer/highlight';
import { byId } from '../dom.js';
import { hunkBefore } from '../engine/diff.js';
import { LANGUAGES } from './languages.js';
import { marks, setMarks } from './marks.js';

/** @import { Hunk } from '../engine/diff.js' */
/** @import { Output, Problem, Rewrite } from '../engine/lowering.js' */
/** @import { Format } from '../state.js' */

const language = new Compartment();

/** @type {(label: string, format: Format, isReadOnly: boolean) => import('@codemirror/state').Extension} */
const basics = (label, format, isReadOnly) => [
  lineNumbers(),
  highlightSpecialChars(),
  syntaxHighlighting(classHighlighter),
  language.of(LANGUAGES[format]),
  // Tab is left to move the focus.
  keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap]),
  EditorView.contentAttributes.of({ 'aria-label': label }),
  EditorState.readOnly.of(isReadOnly),
  marks,
];

/** The least change that turns one text into the other, so that the view keeps its place. */
function changeBetween(/** @type {string} */ old, /** @type {string} */ text) {
  const most = Math.min(old.length, text.length);
  let [head, tail] = [0, 0];
  while (head < most && old.charCodeAt(head) === text.charCodeAt(head)) head++;
  while (head + tail < most && old[old.length - 1 - tail] === text[text.length - 1 - tail]) tail++;
  return { from: head, to: old.length - tail, insert: text.slice(head, text.length - tail) };
}

/** @type {WeakMap<EditorView, IntersectionObserver>} */
const reveals = new WeakMap();

/**
 * Scrolls the editor, and not the page, until a range is in view.
 * @type {(view: EditorView, from: number, to: number) => void}
 */
function reveal(view, from, to) {
  const read = () => {
    const { scrollTop, clientHeight } = view.scrollDOM;
    const [start, end] = [from, to].map((it) => Math.min(it, view.state.doc.length));
    const [{ top }, { bottom }] = [view.lineBlockAt(start), view.lineBlockAt(end)];
    const isInView = top >= scrollTop && bottom + 8 <= scrollTop + clientHeight;
    const margin = Math.max((clientHeight - (bottom - top)) / 2, view.defaultLineHeight);
    return isInView ? scrollTop : top - margin;
  };
  // An editor knows its line height only once it is on the screen, which on a phone is later.
  const observer = new IntersectionObserver((entries) => {
    if (!entries.some((it) => it.isIntersecting)) return;
    observer.disconnect();
    view.requestMeasure({ read, write: (top) => view.scrollDOM.scrollTo({ top }) });
  });
  reveals.get(view)?.disconnect();
  reveals.set(view, observer);
  observer.observe(view.contentDOM);
}

export class Panes {
  #input = new EditorView({ parent: byId('input') });
  #output = new EditorView({ parent: byId('output') });
  #outputText = '';
  /** @type {Hunk[]} */
  #hunks = [];
  /** Whether the visitor's hand, and not a chosen rewrite, is what scrolls the input. */
  #isLeading = false;
  #handlers;

  /**
   * @param {object} handlers
   * @param {(text: string) => void} handlers.onEdit
   * @param {(text: string) => void} handlers.onReplace For text pasted over a binary's listing.
   * @param {(position: number) => void} handlers.onCursor
   */
  constructor(handlers) {
    this.#handlers = handlers;
    const { scrollDOM } = this.#input;
    for (const type of ['wheel', 'touchmove', 'pointerdown', 'keydown']) {
      scrollDOM.addEventListener(type, () => this.#lead(), { passive: true, capture: true });
    }
    scrollDOM.addEventListener('paste', ({ clipboardData }) => {
      const text = clipboardData?.getData('text/plain');
      if (text && this.#input.state.readOnly) handlers.onReplace(text);
    });
    scrollDOM.addEventListener('scroll', () => this.#isLeading && this.#follow());
  }

  #lead() {
    this.#isLeading = true;
  }

  /** Brings the output level with the top of the input. */
  #follow() {
    const [input, output] = [this.#input, this.#output];
    const row = input.scrollDOM.scrollTop / input.defaultLineHeight;
    const [from, to, newFrom, newTo] = hunkBefore(this.#hunks, row) ?? [0, 0, 0, 0];
    const scale = (newTo - newFrom) / (to - from);
    const newRow = row < to ? newFrom + (row - from) * scale : newTo + row - to;
    output.scrollDOM.scrollTop = newRow * output.defaultLineHeight;
  }

  /**
   * Starts afresh on another input. A binary's listing comes later, with its output.
   * @param {Format} format
   * @param {string | Uint8Array} source
   */
  open(format, source) {
    const doc = typeof source === 'string' ? source : '';
    const lineEnd = doc.includes('\r\n') ? '\r\n' : '\n';
    const listener = EditorView.updateListener.of(({ docChanged, state, transactions }) => {
      if (docChanged && !state.readOnly) {
        this.#handlers.onEdit(state.doc.sliceString(0, state.doc.length, lineEnd));
      } else if (transactions.some((it) => it.isUserEvent('select'))) {
        this.#handlers.onCursor(state.selection.main.head);
      }
    });
    const extensions = [basics('Input', format, format === 'spirv'), history(), listener];
    this.#input.setState(EditorState.create({ doc, extensions }));
    this.#output.setState(EditorState.create({ extensions: basics('Output', format, true) }));
    [this.#outputText, this.#hunks, this.#isLeading] = ['', [], false];
    for (const view of [this.#input, this.#output]) view.scrollDOM.scrollTo(0, 0);
  }

  /** Changes the language, and keeps the text, the cursor and what can be undone. */
  setLanguage(/** @type {Format} */ format) {
    for (const view of [this.#input, this.#output]) {
      view.dispatch({ effects: language.reconfigure(LANGUAGES[format]) });
    }
  }

  /**
   * After an error the last output stays, dimmed.
   * @param {{ listing?: string | undefined, problems: Problem[], output?: Output }} lowered
   */
  show({ listing, problems, output }) {
    const input = this.#input;
    if (listing && input.state.doc.length === 0)
      input.dispatch({ changes: { from: 0, insert: listing } });
    const within = (/** @type {number} */ position) => Math.min(position, input.state.doc.length);
    const diagnostics = problems.flatMap(({ range, severity, message }) =>
      range ? { from: within(range.from), to: within(range.to), severity, message } : [],
    );
    this.#hunks = output?.hunks ?? [];
    input.dispatch(setDiagnostics(input.state, diagnostics), {
      effects: setMarks.of({ changed: this.#hunks.map(([from, to]) => [from, to]) }),
    });
    byId('output').classList.toggle('stale', !output);
    if (!output) return;
    this.#output.dispatch({
      changes: changeBetween(this.#outputText, output.text),
      effects: setMarks.of({ changed: this.#hunks.map(([, , from, to]) => [from, to]) }),
    });
    this.#outputText = output.text;
  }

  /**
   * @param {Rewrite | undefined} rewrite
   * @param {boolean} scrolls
   */
  choose(rewrite, scrolls) {
    const { row = 0, lines = [] } = rewrite ?? {};
    this.#input.dispatch({
      effects: setMarks.of({ chosen: rewrite ? [[row, row + 1]] : [], span: rewrite }),
    });
    this.#output.dispatch({ effects: setMarks.of({ chosen: lines, span: rewrite?.call }) });
    if (!rewrite || !scrolls) return;
    this.#isLeading = false;
    reveal(this.#input, rewrite.from, rewrite.to);
    const [from, to] = lines[0] ?? [];
    const { doc } = this.#output.state;
    if (from !== undefined && to) reveal(this.#output, doc.line(from + 1).from, doc.line(to).to);
  }

  /** Puts the cursor at a place in the input. */
  goTo(/** @type {number} */ position) {
    const anchor = Math.min(position, this.#input.state.doc.length);
    this.#input.dispatch({ selection: { anchor }, scrollIntoView: true });
    this.#input.focus();
  }
}
