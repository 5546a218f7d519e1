// Error against input: a curve for one operand, and a heat map for two.
import { byId, fill, html, placeholder, svg } from '../dom.js';
import { roughly } from '../numbers.js';

/**
 * @typedef {{ name: string, axis: Float64Array, errors: Float64Array, inputs: Float64Array }} Series
 * @typedef {{ left: number, top: number, width: number, height: number }} Box
 * @typedef {(x: number, y: number) => { cell: number, mark: Box } | undefined} Pick
 * @typedef {{ parts: SVGElement[], pick: Pick }} Drawing
 */

/** The heat map's bands: the most ULP in each, and its label. */
const BANDS = /** @type {const} */ ([
  [0.5, '≤ 0.5'],
  [2, '≤ 2'],
  [100, '≤ 100'],
  [1e5, '≤ 1e5'],
  [Number.MAX_VALUE, 'more'],
  [Infinity, 'NaN or inf'],
]);

/** The curve's scale, in powers of ten. Beyond it, an error is drawn at the edge. */
const [LEAST, MOST] = [-1, 8];

/** @type {(x: number, y: number, text: string, anchor?: string, kind?: string) => SVGElement} */
const label = (x, y, text, anchor = 'middle', kind) =>
  svg('text', { x, y, 'text-anchor': anchor, class: kind }, text);

/** @param {Box} box */
const outline = ({ left, top, width, height }) => `M${left} ${top}h${width}v${height}h${-width}z`;

/**
 * Round values and their places from 0 to 1, the most telling first, as far as they fit.
 * @type {(axis: Float64Array, gap: number) => { value: number, place: number }[]}
 */
function ticksOf(axis, gap) {
  const ticks = [{ value: 0, place: 0.5 }];
  for (const value of [1, 100, 1e-4, 1e10, 1e30, 1e-20, 1e4, 1e100].flatMap((x) => [x, -x])) {
    const next = axis.findIndex((x) => x >= value);
    if (next <= 0 || axis[next - 1] * value <= 0) continue;
    const within = Math.log(value / axis[next - 1]) / Math.log(axis[next] / axis[next - 1]);
    const place = (next - 0.5 + within) / axis.length;
    if (ticks.every((it) => Math.abs(it.place - place) >= gap)) ticks.push({ value, place });
  }
  return ticks;
}

/** @type {(series: Series[], names: string[], width: number, height: number) => Drawing} */
function drawCurves(series, [name], fullWidth, fullHeight) {
  const [left, top, right, bottom] = [64, 36, fullWidth - 14, fullHeight - 24];
  const [{ axis }, width, grossY] = [series[0], right - left, 12];
  const step = width / axis.length;
  /** @param {number} ulp */
  const yOf = (ulp) => {
    const power = Math.min(Math.max(Math.log10(ulp), LEAST), MOST);
    return bottom - ((power - LEAST) / (MOST - LEAST)) * (bottom - top);
  };
  /** @type {(y: number, text: string) => SVGElement[]} */
  const level = (y, text) => [
    svg('path', { class: 'grid', d: `M${left} ${y}H${right}` }),
    label(left - 8, y + 4, text, 'end'),
  ];
  const parts = [
    ...level(grossY, 'NaN, inf'),
    ...['1', '100', '1e4', '1e6', '1e8'].flatMap((it) => level(yOf(Number(it)), `${it} ULP`)),
    ...ticksOf(axis, 44 / width).flatMap(({ value, place }) => [
      svg('path', { class: 'grid', d: `M${left + place * width} ${grossY}V${bottom}` }),
      label(left + place * width, bottom + 16, roughly(value)),
    ]),
    svg('path', { class: 'axis', d: `M${left} ${bottom}H${right}` }),
    label(left - 26, bottom + 16, name, 'end', 'name'),
  ];
  if (series.every(({ errors }) => !errors.some((ulp) => ulp > 0))) {
    parts.push(label(left + width / 2, yOf(1e3) + 5, 'No error at any point', 'middle', 'remark'));
  }
  // Ours is drawn last, on top.
  for (const { name: kind, errors } of series.toReversed()) {
    let [line, area, gross] = ['', '', ''];
    errors.forEach((ulp, at) => {
      const x = (left + (at + 0.5) * step).toFixed(1);
      if (ulp === Infinity) gross += `M${left + at * step} ${grossY}h${step + 0.5}`;
      if (!Number.isFinite(ulp)) return;
      const [point, isFirst] = [`${x} ${yOf(ulp).toFixed(1)}`, !Number.isFinite(errors[at - 1])];
      line += `${isFirst ? 'M' : 'L'}${point}`;
      area += `${isFirst ? `M${x} ${bottom}` : ''}L${point}`;
      if (!Number.isFinite(errors[at + 1])) area += `V${bottom}z`;
    });
    const paths = Object.entries({ area, line, gross }).filter(([, d]) => d);
    parts.push(
      svg('g', { class: kind }, ...paths.map(([part, d]) => svg('path', { class: part, d }))),
    );
  }
  /** @type {Pick} */
  const pick = (x) => {
    const cell = Math.floor((x - left) / step);
    const mark = {
      left: left + (cell + 0.5) * step,
      top: grossY,
      width: 0,
      height: bottom - grossY,
    };
    return cell in axis ? { cell, mark } : undefined;
  };
  return { parts, pick };
}

/** @type {(series: Series[], names: string[], width: number, height: number) => Drawing} */
function drawHeatMaps(series, names, fullWidth, fullHeight) {
  const [{ axis }, margin, top] = [series[0], 44, 22];
  const keyRows = fullWidth < 520 ? 2 : 1;
  const height = fullHeight - top - 32 - 18 * keyRows;
  const width = Math.min((fullWidth - 14) / series.length - margin, height * 1.6);
  const [across, down] = [width / axis.length, height / axis.length];
  const start = (fullWidth - 14 - series.length * (width + margin)) / 2 + margin;
  const lefts = series.map((_, index) => start + index * (width + margin));
  /** @type {(left: number, cell: number) => Box} */
  const boxOf = (left, cell) => ({
    left: left + (cell % axis.length) * across,
    top: top + height - (Math.floor(cell / axis.length) + 1) * down,
    width: across,
    height: down,
  });
  const parts = series.map(({ name, errors }, index) => {
    const left = lefts[index];
    const bands = BANDS.map(() => '');
    errors.forEach((ulp, cell) => {
      const band = BANDS.findIndex(([most]) => ulp <= most);
      if (band >= 0) bands[band] += outline(boxOf(left, cell));
    });
    return svg(
      'g',
      { class: `heat ${name}` },
      label(left + width / 2, top - 7, name, 'middle', 'title'),
      ...bands.map((d, band) => d !== '' && svg('path', { class: `band-${band}`, d })),
      svg('path', { class: 'axis', d: outline({ left, top, width, height }) }),
      ...ticksOf(axis, 42 / width).map((it) =>
        label(left + it.place * width, top + height + 14, roughly(it.value)),
      ),
      ...ticksOf(axis, 26 / height).map((it) =>
        label(left - 5, top + (1 - it.place) * height + 4, roughly(it.value), 'end'),
      ),
      label(left - 5, top - 7, `${names[0]} ↑`, 'end', 'name'),
      label(left + width, top - 7, `${names[1]} →`, 'end', 'name'),
    );
  });
  const perRow = BANDS.length / keyRows;
  BANDS.forEach(([, text], band) => {
    const x = (fullWidth - perRow * 76) / 2 + (band % perRow) * 76;
    const y = top + height + 38 + 18 * Math.floor(band / perRow);
    const d = outline({ left: x, top: y - 9, width: 10, height: 10 });
    parts.push(svg('path', { class: `key band-${band}`, d }), label(x + 14, y, text, 'start'));
    if (band === 0) parts.push(label(x - 10, y, 'ULP', 'end'));
  });
  /** @type {Pick} */
  const pick = (x, y) => {
    const left = lefts.findLast((it) => it <= x) ?? Infinity;
    const [row, column] = [(top + height - y) / down, (x - left) / across].map(Math.floor);
    if (!(row in axis && column in axis)) return undefined;
    const cell = row * axis.length + column;
    return { cell, mark: boxOf(left, cell) };
  };
  return { parts, pick };
}

/**
 * The input that had a cell's error; of two series, the larger one.
 * @type {(series: Series[], cell: number) => number[]}
 */
function inputAt(series, cell) {
  const { errors, inputs } = series.reduce((a, b) => (b.errors[cell] > a.errors[cell] ? b : a));
  const arity = inputs.length / errors.length;
  return [...inputs.subarray(cell * arity, (cell + 1) * arity)];
}

/** @param {number} ulp */
function describe(ulp) {
  if (Number.isNaN(ulp)) return 'no promise';
  return ulp === Infinity ? 'a wrong NaN or inf' : `${roughly(ulp, 2)} ULP`;
}

export class Plot {
  #holder = byId('plot');
  #redraw = () => {};
  #onPick;

  /** @param {(input: number[]) => void} onPick Called with the input under a click. */
  constructor(onPick) {
    this.#onPick = onPick;
    new ResizeObserver(() => this.#redraw()).observe(this.#holder);
  }

  /** @param {string} why */
  explain(why) {
    this.#redraw = () => {};
    fill(this.#holder, placeholder(why));
  }

  /** @type {(series: Series[], names: string[]) => void} */
  draw(series, names) {
    this.#redraw = () => this.draw(series, names);
    const { clientWidth: width, clientHeight: height } = this.#holder;
    const isCurve = series[0].errors.length === series[0].axis.length;
    const { parts, pick } = (isCurve ? drawCurves : drawHeatMaps)(series, names, width, height);
    const [cursor, readout] = [svg('path', { class: 'cursor' }), html('div', { class: 'readout' })];
    const title = `${isCurve ? 'Curve' : 'Heat map'} of error against ${names.join(' and ')}`;
    const picture = svg(
      'svg',
      { width, height, role: 'img', 'aria-label': title },
      ...parts,
      cursor,
    );

    /** @param {MouseEvent} event */
    const under = ({ clientX, clientY }) => {
      const { left, top } = picture.getBoundingClientRect();
      return pick(clientX - left, clientY - top);
    };
    /** @param {ReturnType<Pick>} point */
    const inspect = (point) => {
      cursor.setAttribute('d', point ? outline(point.mark) : '');
      if (!point) return fill(readout);
      const where = inputAt(series, point.cell)
        .map((x, at) => `${names[at]} ≈ ${roughly(x)}`)
        .join(', ');
      const errors = series.map(({ name, errors }) =>
        html('div', {}, html('b', { class: name }, name), ` ${describe(errors[point.cell])}`),
      );
      fill(readout, html('div', {}, where), ...errors);
      readout.classList.toggle('left', point.mark.left > width / 2);
    };
    picture.onpointermove = (event) => inspect(under(event));
    picture.onpointerleave = () => inspect(undefined);
    picture.onclick = (event) => {
      const point = under(event);
      if (point) this.#onPick(inputAt(series, point.cell));
    };
    fill(this.#holder, picture, readout);
  }
}
