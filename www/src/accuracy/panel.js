// The chosen rewrite's rule: its bound and cost, its error, and its values.
import { byId, control, fill, html, messageOf, offer, placeholder } from '../dom.js';
import { Engine } from '../engine/client.js';
import { count, roughly, scalarOf, show } from '../numbers.js';
import { Plot } from './plot.js';
import { showValues, typed } from './values.js';

/** @import { Measure, RuleReport } from 'lowerkit' */
/** @import { Rewrite } from '../engine/lowering.js' */
/** @import { Measurement, Side } from '../engine/measuring.js' */
/** @import { State } from '../state.js' */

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
  const ulp = worst?.ulp ?? 0;
  // With the digits that `lowerkit verify` prints.
  const size = ulp
    ? `up to ${ulp < 1000 ? Number(ulp.toFixed(2)) : roughly(ulp, 2)} ULP`
    : 'no error';
  return wrong.length > 0 ? `${size}; wrong ${wrong.join(', ')}` : size;
}

/** @type {(side: Side, state: State) => Element} */
function legendOf({ name, report, routine, isForced }, { primitives }) {
  const verdict = report.reason ? 'not measured' : verdictOf(report[primitives]);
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
  /** @type {Map<string, Promise<Measurement>>} Of the current lowering, by report and variant. */
  #measurements = new Map();
  /** Counts requests, so that a late answer can be told. */
  #turn = 0;
  /** Whose figures are shown. */
  #shown = '';
  /** @type {RuleReport | undefined} */
  #plotted;

  /** @param {(change: Partial<State>) => void} change */
  constructor(change) {
    this.#plot = new Plot(
      (input) => this.#plotted && change({ attempt: typed(input, this.#plotted) }),
    );
    this.#engine.onProgress = (done) => {
      if (!this.#shown) fill(byId('plot-note'), `Measuring… ${Math.floor(done * 100)}%`);
    };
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
    this.#measurements.clear();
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
      else if (rewrites.length > 0) await this.#showRule(state, rewrites[index], isCurrent);
      else this.#showNothing('Nothing was rewritten. Try another target, or expand an operation.');
    } catch (error) {
      if (isCurrent()) this.#showNothing(messageOf(error));
    }
    if (isCurrent()) byId('plot-card').ariaBusy = byId('values-card').ariaBusy = 'false';
  }

  /** @type {(why: string, rewrite?: Rewrite) => void} */
  #showNothing(why, rewrite) {
    this.#shown = '';
    showFacts({ Rule: rewrite?.rule });
    for (const id of ['legend', 'plot-note', 'attempt-help']) fill(byId(id));
    fill(byId('values'), placeholder('No values to show.'));
    control('variant').hidden = control('attempt').disabled = true;
    control('attempt').placeholder = '';
    this.#plot.explain(why);
  }

  /** @type {(state: State, index: number) => Promise<Measurement>} */
  #measurementOf(state, index) {
    const key = `${index} ${state.variant}`;
    let measurement = this.#measurements.get(key);
    if (measurement) return measurement;
    this.#engine.abandon();
    measurement = this.#engine.call('measure', { state, index });
    this.#measurements.set(key, measurement);
    // Whoever needs it shows the failure. One that was abandoned is made again.
    measurement.catch(
      () => this.#measurements.get(key) === measurement && this.#measurements.delete(key),
    );
    return measurement;
  }

  /** @type {(state: State, rewrite: Rewrite, isCurrent: () => boolean) => Promise<void>} */
  async #showRule(state, rewrite, isCurrent) {
    if (rewrite.report === undefined) {
      return this.#showNothing('This rewrite changes only the form, so it has no error.', rewrite);
    }
    // After an edit the last figures may stand in for a moment, but never for another rule's.
    const subject = [rewrite.rule, rewrite.type, rewrite.report, state.variant].join();
    if (subject !== this.#shown) this.#showNothing('Measuring…', rewrite);
    const { variants, report, sides } = await this.#measurementOf(state, rewrite.report);
    if (!isCurrent()) return;

    const { rule, cost, flags, reason } = report;
    const bound = state.primitives === 'rounded' ? report.bound : report.worstCaseBound;
    [this.#shown, this.#plotted] = [subject, report];
    showFacts({ Rule: rule, Bound: bound, Cost: count(cost, 'instruction'), Flags: flags });
    const labels = variants.map((it, at) => [String(at), `${callOf(it).call} ${it.flags}`]);
    offer(control('variant'), labels, String(variants.indexOf(report)));
    control('variant').hidden = variants.length < 2;

    const { call, names } = callOf(report);
    fill(byId('plot-note'), `${call} on ${report.type}`);
    fill(byId('legend'), ...sides.map((it) => legendOf(it, state)));
    const curves = sides.flatMap(({ name, report: { curve } }) =>
      curve
        ? {
            name,
            axis: curve.axis,
            errors: curve[state.primitives],
            inputs: curve[`${state.primitives}Inputs`],
          }
        : [],
    );
    const tried = `${report.exhaustive ? 'all ' : ''}${count(report.samples, 'input')}`;
    if (reason) this.#plot.explain(`Not measured: it ${reason}.`);
    else if (curves.length > 0) this.#plot.draw(curves, names);
    else this.#plot.explain(`Measured on ${tried}. Only a rule of one or two floats has a plot.`);

    control('attempt').disabled = !report.result;
    control('attempt').placeholder = report.result ? names.join(', ') : '';
    if (report.result) await showValues(this.#engine, state, { report, sides, names }, isCurrent);
  }
}
