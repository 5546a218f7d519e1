// The chosen rewrite's rule: its bound and cost, its error, and its values.
import { byId, control, fill, html, messageOf, offer, placeholder } from '../dom.js';
import { Engine } from '../engine/client.js';
import { count, roughly, scalarOf, show } from '../numbers.js';
import { isStructural } from '../rewrites.js';
import { Plot } from './plot.js';
import { showValues, showWitness } from './values.js';

/** @import { Measure, RuleReport } from 'lowerkit' */
/** @import { Rewrite } from '../engine/lowering.js' */
/** @import { Comparison, Side } from '../engine/measuring.js' */
/** @import { State } from '../state.js' */

/** @type {(a: Rewrite, b: Rewrite | RuleReport) => boolean} */
const isSameRule = (a, b) =>
  a.rule === b.rule && a.operation === b.operation && scalarOf(a.type) === scalarOf(b.type);

/**
 * A rule has a report for each set of flags and constants, in the order of first use. Where that
 * does not tell which is this rewrite's, the first is shown, and the visitor can pick another.
 * @type {(rewrite: Rewrite, rewrites: Rewrite[], variants: number) => number}
 */
function likelyVariant(rewrite, rewrites, variants) {
  const shapes = [
    ...new Set(rewrites.filter((it) => isSameRule(rewrite, it)).map((it) => it.shape)),
  ];
  return shapes.length === variants ? shapes.indexOf(rewrite.shape) : 0;
}

/** Such as `pow(x, 2.2)` or `x % y`. */
function callOf(/** @type {RuleReport} */ { operation, sourceName, rule, type, constants }) {
  if (/^(min|max)3/.test(rule)) return { call: `${rule}(x, y, z)`, names: ['x', 'y', 'z'] };
  const letters = operation === 'atan2' ? 'yx' : 'xyzw';
  const operands = constants.map((it, at) =>
    it === undefined
      ? letters[at]
      : [it]
          .flat()
          .map((x) => show(Number(x), scalarOf(type)))
          .join(' '),
  );
  const names = operands.filter((_, at) => constants[at] === undefined);
  const isOperator = /^\W/.test(sourceName);
  const call = isOperator
    ? operands.join(` ${sourceName} `)
    : `${sourceName}(${operands.join(', ')})`;
  return { call, names };
}

/** @param {Measure} measure */
function verdictOf({ worst, wrongNaNs, wrongInfinities, wrongZeros }) {
  const wrong = Object.entries({ NaNs: wrongNaNs, infinities: wrongInfinities, zeros: wrongZeros })
    .filter(([, tally]) => tally.count > 0)
    .map(([what]) => what);
  const size = worst?.ulp ? `up to ${roughly(worst.ulp, 2)} ULP` : 'no error';
  return wrong.length > 0 ? `${size}; wrong ${wrong.join(', ')}` : size;
}

/** @type {(side: Side, state: State) => Element} */
function legendOf({ name, report, code, isForced }, { primitives }) {
  const verdict = report.reason ? 'not measured' : verdictOf(report[primitives]);
  const routine = /^declare .*@(__\w+)/m.exec(code ?? '')?.[1];
  const price = routine ? `calls ${routine}` : count(report.cost, 'instruction');
  const cost = html('span', { class: 'muted' }, price);
  return html(
    'div',
    { class: name },
    html('b', {}, isForced ? `${name}, if expanded` : name),
    html('span', {}, verdict),
    cost,
  );
}

/** @param {Record<string, string | undefined>} facts */
function showFacts(facts) {
  const given = Object.entries(facts).filter(([, value]) => value);
  fill(
    byId('rule'),
    ...given.flatMap(([name, value]) => [html('dt', {}, name), html('dd', {}, value)]),
  );
}

export class AccuracyPanel {
  /** Its own worker, so that measuring never holds up lowering. */
  #engine = new Engine();
  #plot;
  /** @type {Promise<RuleReport[]>} */
  #reports = Promise.resolve([]);
  /** @type {WeakMap<RuleReport, Comparison>} */
  #comparisons = new WeakMap();
  /** Counts requests, so that a late answer can be told. */
  #turn = 0;
  #shownRule = '';

  /** @param {(change: Partial<State>) => void} change */
  constructor(change) {
    this.#plot = new Plot((input) => change({ attempt: input.map((x) => roughly(x)).join(', ') }));
    this.#engine.onProgress = (done) =>
      fill(byId('plot-note'), `Measuring… ${Math.floor(done * 100)}%`);
    const [attempt, variant, primitives] = ['attempt', 'variant', 'primitives'].map(control);
    attempt.oninput = () => change({ attempt: attempt.value });
    variant.onchange = () => change({ variant: Number(variant.value) });
    primitives.onchange = () =>
      change({ primitives: /** @type {State['primitives']} */ (primitives.value) });
  }

  /** Marks what is shown as out of date. */
  wait() {
    byId('plot-card').ariaBusy = byId('values-card').ariaBusy = 'true';
    return ++this.#turn;
  }

  /** @type {(state: State, rewrites: Rewrite[] | undefined, index: number) => void} */
  measure(state, rewrites, index) {
    this.#engine.abandon();
    const hasRules = rewrites?.some((it) => !isStructural(it));
    this.#reports = hasRules ? this.#engine.call('measure', state) : Promise.resolve([]);
    // Whoever needs the reports shows the failure.
    this.#reports.catch(() => {});
    // The last plot may stand in for a moment, but not for another rule's.
    const rewrite = rewrites?.[index];
    if (rewrite && rewrite.rule !== this.#shownRule) this.#showNothing('Measuring…', rewrite);
    this.show(state, rewrites, index);
  }

  /** @type {(state: State, rewrites: Rewrite[] | undefined, index: number) => Promise<void>} */
  async show(state, rewrites, index) {
    const turn = this.wait();
    const isCurrent = () => turn === this.#turn;
    if (control('attempt').value !== state.attempt) control('attempt').value = state.attempt;
    control('primitives').value = state.primitives;
    try {
      if (!rewrites)
        this.#showNothing('There is nothing to measure until the input can be lowered.');
      else if (rewrites.length > 0) await this.#showRule(state, rewrites, index, isCurrent);
      else this.#showNothing('Nothing was rewritten. Try another target, or expand an operation.');
    } catch (error) {
      if (isCurrent()) this.#showNothing(messageOf(error));
    }
    if (isCurrent()) byId('plot-card').ariaBusy = byId('values-card').ariaBusy = 'false';
  }

  /** @type {(why: string, rewrite?: Rewrite) => void} */
  #showNothing(why, rewrite) {
    this.#shownRule = '';
    showFacts({ Rule: rewrite?.rule });
    for (const id of ['legend', 'plot-note', 'attempt-help']) fill(byId(id));
    fill(byId('values'), placeholder('No values to show.'));
    control('variant').hidden = control('attempt').disabled = true;
    control('attempt').placeholder = '';
    this.#plot.explain(why);
  }

  /** @type {(state: State, rewrites: Rewrite[], index: number, isCurrent: () => boolean) => Promise<void>} */
  async #showRule(state, rewrites, index, isCurrent) {
    const rewrite = rewrites[index];
    if (!this.#shownRule) showFacts({ Rule: rewrite.rule });
    const reports = isStructural(rewrite) ? [] : await this.#reports;
    if (!isCurrent()) return;
    const variants = reports.filter((it) => isSameRule(rewrite, it));
    const report =
      variants[state.variant] ?? variants[likelyVariant(rewrite, rewrites, variants.length)];
    if (!report) {
      return this.#showNothing('This rewrite changes only the form, so it has no error.', rewrite);
    }
    const comparison =
      this.#comparisons.get(report) ?? (await this.#engine.call('compare', { state, report }));
    this.#comparisons.set(report, comparison);
    if (!isCurrent()) return;

    const { rule, cost, flags, reason } = report;
    const bound = state.primitives === 'rounded' ? report.bound : report.worstCaseBound;
    this.#shownRule = rule;
    showFacts({ Rule: rule, Bound: bound, Cost: count(cost, 'instruction'), Flags: flags });
    const labels = variants.map((it, at) => [String(at), `${callOf(it).call} ${it.flags}`]);
    offer(control('variant'), labels, String(variants.indexOf(report)));
    control('variant').hidden = variants.length < 2;

    const { call, names } = callOf(report);
    const { sides, probe } = comparison;
    fill(byId('plot-note'), `${call} on ${report.type}`);
    fill(byId('legend'), ...sides.map((it) => legendOf(it, state)));
    const curves = sides.flatMap(({ name, report: { curve } }) =>
      curve ? { name, axis: curve.axis, errors: curve[state.primitives] } : [],
    );
    const tried = `${report.exhaustive ? 'all ' : ''}${count(report.samples, 'input')}`;
    if (reason) this.#plot.explain(`Not measured: it ${reason}.`);
    else if (curves.length > 0) this.#plot.draw(curves, names);
    else this.#plot.explain(`Measured on ${tried}. Only a rule of one or two floats has a plot.`);

    control('attempt').disabled = !probe;
    control('attempt').placeholder = probe ? names.join(', ') : '';
    if (probe) await showValues(this.#engine, state, { report, sides, probe, names }, isCurrent);
    else showWitness(report.type, report[state.primitives].worst, names);
  }
}
