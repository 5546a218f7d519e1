// Holds the state, and keeps every part of the page in step with it.
import { AccuracyPanel } from './accuracy/panel.js';
import { connectControls, showControls } from './controls.js';
import { byId, control, fill, html, messageOf, notify } from './dom.js';
import { Panes } from './editor/panes.js';
import { Engine } from './engine/client.js';
import { EXAMPLES } from './examples.js';
import { acceptFiles, copy, download, readFile } from './files.js';
import { connectGpuTest } from './gpu/dialog.js';
import { fromFragment, toFragment } from './link.js';
import { count } from './numbers.js';
import { OperationsMenu } from './operations.js';
import { isStructural, RewriteList } from './rewrites.js';
import { BLANK, EXTENSIONS, stemOf } from './state.js';
import { connectTheme } from './theme.js';

/** @import { Output, Problem } from './engine/lowering.js' */
/** @import { Format, State } from './state.js' */

const TYPING_PAUSE = 80;
const LINK_PAUSE = 300;
const MOST_PROBLEMS = 50;

let state = BLANK;
/** @type {Output | undefined} */
let output;
/** Counts the changes that call for lowering again, so that a late answer can be told. */
let revision = 0;
let shownRevision = 0;
let isLowering = false;
let isNewInput = true;
let [typingTimer, linkTimer] = [0, 0];

const engine = new Engine();
const panes = new Panes({ onEdit: (source) => change({ source }, TYPING_PAUSE), onCursor });
const list = new RewriteList(choose);
const accuracy = new AccuracyPanel(changeView);
const operations = new OperationsMenu(change, (format) => engine.call('operations', format));

/** Changes something that needs no lowering. */
function changeView(/** @type {Partial<State>} */ fields) {
  state = { ...state, ...fields };
  clearTimeout(linkTimer);
  linkTimer = window.setTimeout(writeLink, LINK_PAUSE);
  if (shownRevision === revision) accuracy.show(state, output?.rewrites, chosenIndex());
}

function change(/** @type {Partial<State>} */ fields, pause = 0) {
  revision++;
  changeView(fields);
  showControls(state);
  operations.show(state);
  byId('panes').ariaBusy = 'true';
  accuracy.wait();
  clearTimeout(typingTimer);
  typingTimer = window.setTimeout(lower, pause);
}

/** @param {State} opened */
function open(opened) {
  notify();
  isNewInput = true;
  panes.open(opened.format, opened.source);
  byId('summary').textContent = 'Lowering…';
  change(opened);
}

/** Opens another input, and leaves the last one behind the browser's Back button. */
function openNext(/** @type {State} */ opened) {
  history.pushState(null, '', location.href);
  open(opened);
}

async function lower() {
  if (isLowering) return;
  isLowering = true;
  const asked = revision;
  const lowered = await engine.call('lower', state).catch((error) => {
    /** @type {Problem} */
    const problem = { severity: 'error', message: messageOf(error), range: undefined };
    return { problems: [problem], output: undefined };
  });
  isLowering = false;
  if (asked !== revision) return lower();

  [output, shownRevision] = [lowered.output, asked];
  panes.show(lowered);
  showProblems(lowered.problems);
  showSummary();
  showChoice(isNewInput);
  isNewInput = false;
  byId('panes').ariaBusy = 'false';
  const rewrites = output?.rewrites.filter((it) => !isStructural(it)) ?? [];
  operations.used = rewrites.map((it) => (/^m(in|ax)3/.test(it.rule) ? 'min3' : it.sourceName));
  accuracy.measure(state, output?.rewrites, chosenIndex());
}

/** @param {Problem[]} problems */
function showProblems(problems) {
  const items = problems.slice(0, MOST_PROBLEMS).map(({ severity, message, range }) => {
    const label = html('b', {}, severity === 'error' ? 'Error ' : 'Warning ');
    const item = html(range ? 'button' : 'p', { class: severity }, label, message);
    if (range) item.onclick = () => panes.goTo(range.from);
    return item;
  });
  const left = problems.length - items.length;
  fill(byId('problems'), ...items, left > 0 && html('p', { class: 'warning' }, `and ${left} more`));
}

function showSummary() {
  control('download').disabled = !output;
  control('copy').disabled = typeof output?.code !== 'string';
  if (!output) return fill(byId('summary'), 'Not lowered');
  const { hunks, rewrites } = output;
  if (hunks.length === 0) return fill(byId('summary'), 'Nothing to lower');
  /** @type {(side: number) => string} */
  const lines = (side) =>
    hunks.reduce((sum, hunk) => sum + hunk[side + 1] - hunk[side], 0).toLocaleString('en');
  const [added, removed] = [html('ins', {}, `+${lines(2)}`), html('del', {}, `−${lines(0)}`)];
  fill(byId('summary'), `${count(rewrites.length, 'rewrite')} `, added, ' ', removed);
}

function chosenIndex() {
  const rewrites = output?.rewrites ?? [];
  if (rewrites[state.rewrite]) return state.rewrite;
  return Math.max(
    rewrites.findIndex((it) => !isStructural(it)),
    0,
  );
}

/** @param {boolean} scrolls */
function showChoice(scrolls) {
  list.show(output?.rewrites ?? [], chosenIndex());
  panes.choose(output?.rewrites[chosenIndex()], scrolls);
}

/** @param {number} rewrite */
function choose(rewrite) {
  changeView({ rewrite, ...(rewrite !== chosenIndex() && { variant: -1, attempt: '' }) });
  if (shownRevision === revision) showChoice(true);
}

/** @param {number} position */
function onCursor(position) {
  const index = output?.rewrites.findIndex((it) => it.from <= position && position <= it.to) ?? -1;
  // The editor takes no change while it reports one.
  if (index >= 0 && index !== chosenIndex()) queueMicrotask(() => choose(index));
}

/** @returns {Promise<string | undefined>} The link, unless the state is too large for one. */
async function writeLink() {
  const written = state;
  const fragment = await toFragment(written);
  const link = new URL(fragment ?? '', location.href).href;
  if (written === state) history.replaceState(null, '', link);
  return fragment && link;
}

async function openLink() {
  try {
    open(location.hash.length > 1 ? await fromFragment(location.hash) : EXAMPLES[0].state);
  } catch (error) {
    if (state === BLANK) open(EXAMPLES[0].state);
    notify(messageOf(error));
  }
  // The address stays as it came until something is changed.
  clearTimeout(linkTimer);
}

/** @param {File} file */
async function openFile(file) {
  try {
    openNext({ ...BLANK, accuracy: state.accuracy, ...(await readFile(file, engine)) });
  } catch (error) {
    notify(messageOf(error));
  }
}

/** @type {(id: string, text: string) => Promise<void>} */
const copyFrom = (id, text) =>
  copy(byId(id), text).catch(() => notify('The browser did not allow copying to the clipboard.'));

control('format').onchange = () => {
  const format = /** @type {Format} */ (control('format').value);
  const source = typeof state.source === 'string' ? state.source : '';
  const name = stemOf(state.name) + EXTENSIONS[format];
  openNext({ ...BLANK, accuracy: state.accuracy, format, source, name });
};
byId('share').onclick = async () => {
  const link = await writeLink();
  if (link) await copyFrom('share', link);
  else notify('This input is too large for a link. Share the file.');
};
byId('copy').onclick = () => copyFrom('copy', String(output?.code));
byId('download').onclick = () => {
  if (output) download(`${stemOf(state.name)}.lowered${EXTENSIONS[state.format]}`, output.code);
};
byId('dismiss').onclick = () => notify();
connectControls(change, openNext);
connectTheme();
connectGpuTest(engine);
acceptFiles(openFile);
addEventListener('hashchange', openLink);
openLink();
