// Holds the state, and keeps every part of the page in step with it.
import { AccuracyPanel } from './accuracy/panel.js';
import { connectControls, foldControls, showControls } from './controls.js';
import { byId, control, fill, html, messageOf, notify } from './dom.js';
import { Panes } from './editor/panes.js';
import { Engine } from './engine/client.js';
import { exampleIn, OPENERS } from './examples.js';
import { acceptFiles, copy, download, readFile } from './files.js';
import { connectGpuTest } from './gpu/dialog.js';
import { Keeper } from './keeper.js';
import { count } from './numbers.js';
import { OperationsMenu } from './operations.js';
import { compilerFor, PicturePanel } from './picture/panel.js';
import { findAgain, isStructural, RewriteList } from './rewrites.js';
import { BLANK, EXTENSIONS, loweredName, stemOf } from './state.js';
import { showStory, startStory } from './story.js';
import { connectTheme } from './theme.js';
import { TypeBoxes } from './types.js';

/** @import { Output, Problem } from './engine/lowering.js' */
/** @import { Format, State } from './state.js' */

const TYPING_PAUSE = 80;
const MOST_PROBLEMS = 50;

let state = BLANK;
/** @type {Output | undefined} */
let output;
/** @type {{ source: State['source'], rewrites: Output['rewrites'] } | undefined} The last output's. */
let lastLowered;
/** Counts the changes that call for lowering again, so that a late answer can be told. */
let revision = 0;
let shownRevision = 0;
let isLowering = false;
let isNewInput = true;
/** Whether the text was typed or pasted since it was last lowered, and so may be in any language. */
let isEdited = false;
let typingTimer = 0;
/** The last file that was asked for, until it is read. */
let reading = Promise.resolve();
/** @type {(() => void)[]} Those who wait for the current output. */
const waiting = [];
/** @type {State | undefined} The visitor's own input, when another has replaced it. */
let replaced;

const engine = new Engine();
const keeper = new Keeper();
const panes = new Panes({ onEdit, onReplace, onCursor });
const pictures = new PicturePanel();
const types = new TypeBoxes(change);
const list = new RewriteList(choose);
const accuracy = new AccuracyPanel(changeView);
const operations = new OperationsMenu(change, (format) => engine.call('operations', format));

/** Changes something that needs no lowering. */
function changeView(/** @type {Partial<State>} */ fields) {
  state = { ...state, ...fields };
  keeper.keep(state);
  if (shownRevision === revision) accuracy.show(state, output?.rewrites, chosenIndex());
}

function change(/** @type {Partial<State>} */ fields, pause = 0) {
  revision++;
  changeView(fields);
  showControls(state);
  types.show(state);
  operations.show(state);
  pictures.wait();
  byId('panes').ariaBusy = 'true';
  accuracy.wait();
  clearTimeout(typingTimer);
  typingTimer = window.setTimeout(lower, pause);
}

/** @param {State} opened */
function open(opened) {
  notify();
  [isNewInput, isEdited, lastLowered] = [true, false, undefined];
  panes.open(opened.format, opened.source);
  pictures.open(opened);
  startStory(opened);
  foldControls(opened);
  byId('summary').textContent = 'Lowering…';
  change(opened);
}

/** Opens another input, and leaves the last one behind Undo and the browser's Back button. */
function openNext(/** @type {State} */ opened) {
  if (!exampleIn(state) && state.source.length > 0) replaced = state;
  else if (opened === replaced) replaced = undefined;
  byId('undo').hidden = !replaced;
  byId('undo').title = `Go back to ${replaced?.name}`;
  keeper.advance(state, opened);
  open(opened);
}

/** @type {(format: Format, source: string, stem?: string) => State} */
function textIn(format, source, stem = 'input') {
  return { ...BLANK, accuracy: state.accuracy, format, source, name: stem + EXTENSIONS[format] };
}

/** @param {string} source */
function onEdit(source) {
  isEdited = true;
  change({ source }, TYPING_PAUSE);
}

/** @param {string} source */
function onReplace(source) {
  openNext(textIn('llvm', source));
  isEdited = true;
}

/** Follows a text that turns out to be in another language. */
async function followLanguage() {
  const [asked, source] = [revision, String(state.source)];
  const format = await engine
    .call('language', { source, format: state.format })
    .catch(() => undefined);
  if (asked !== revision || !format || format === state.format) return;
  const next = textIn(format, source);
  isEdited = false;
  panes.setLanguage(format);
  pictures.open(next);
  foldControls(next);
  change(next);
}

async function lower() {
  if (isLowering || shownRevision === revision) return;
  isLowering = true;
  const asked = revision;
  const lowered = await engine.call('lower', state).catch((error) => {
    /** @type {Problem} */
    const problem = { severity: 'error', message: messageOf(error), range: undefined };
    return { problems: [problem], output: undefined };
  });
  if (!lowered.output && isEdited && asked === revision) await followLanguage();
  isLowering = false;
  if (asked !== revision) return lower();

  [output, shownRevision] = [lowered.output, asked];
  keepChoice();
  panes.show(lowered);
  showProblems(lowered.problems);
  showSummary();
  showStory(state, output?.rewrites);
  pictures.show(state, output?.code);
  showChoice(isNewInput);
  [isNewInput, isEdited] = [false, false];
  byId('panes').ariaBusy = 'false';
  const rewrites = output?.rewrites.filter((it) => !isStructural(it)) ?? [];
  operations.used = rewrites.map((it) => (/^m(in|ax)3/.test(it.rule) ? 'min3' : it.sourceName));
  accuracy.measure(state, output?.rewrites, chosenIndex());
  for (const resume of waiting.splice(0)) resume();
}

/** The output for the input and options as they now stand, which may mean waiting for it. */
async function currentOutput() {
  await reading;
  while (shownRevision !== revision)
    await new Promise((resume) => waiting.push(() => resume(true)));
  return output;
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

/** Other options add and drop rewrites, and so move the chosen one. */
function keepChoice() {
  if (!output) return;
  const before = lastLowered?.source === state.source ? lastLowered.rewrites : [];
  lastLowered = { source: state.source, rewrites: output.rewrites };
  const old = before[chosenIndex(before)];
  const rewrite = old && findAgain(output.rewrites, old);
  if (!old || rewrite === chosenIndex() || (rewrite < 0 && state.rewrite < 0)) return;
  state = { ...state, rewrite, ...(rewrite < 0 && { variant: -1, attempt: '' }) };
  keeper.keep(state);
}

function chosenIndex(rewrites = output?.rewrites ?? []) {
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

async function firstExample() {
  for (const { state: opener } of OPENERS) if (await compilerFor(opener)) return opener;
  return OPENERS[0].state;
}

/** Opens what the address, or its entry in the browser's history, holds. */
async function openEntry() {
  try {
    const entry = await keeper.read();
    open({ ...BLANK, ...(entry.state ?? (await firstExample())) });
    // The address stays as it came until something is changed.
    if (entry.isLink || !entry.state) keeper.forget();
  } catch (error) {
    if (state === BLANK) open(await firstExample());
    // The work on the page takes the place of the damaged link.
    keeper.keep(state);
    notify(messageOf(error));
  }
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
  openNext(textIn(format, source, stemOf(state.name)));
};
byId('share').onclick = async () => {
  const link = await keeper.save(state);
  if (link) await copyFrom('share', link);
  else notify('This input is too large for a link. Share the file.');
};
byId('copy').onclick = async () => {
  const code = (await currentOutput())?.code;
  if (typeof code === 'string') await copyFrom('copy', code);
};
byId('download').onclick = async () => {
  const current = await currentOutput();
  if (current) download(loweredName(state), current.code);
};
byId('undo').onclick = () => replaced && openNext(replaced);
byId('dismiss').onclick = () => notify();
connectControls(change, openNext);
connectTheme();
connectGpuTest(engine);
acceptFiles((file) => {
  reading = reading.then(() => openFile(file));
});
addEventListener('popstate', openEntry);
openEntry();
