// The table of results: a row for each shader as it finishes, and then the summaries.

const NAME_WIDTH = 36;

const ratio = (value) => value?.toFixed(2) ?? '';
const percent = (share) => (share === 0 ? '0' : `${Number((share * 100).toPrecision(2))}%`);
const short = (value) =>
  value === 0 || value >= 0.01 ? `${+value.toPrecision(2)}` : value.toExponential(0);

function print(name, groups) {
  const text = groups.map((cells) => cells.map((cell) => String(cell).padStart(8)).join(''));
  console.log(`${name.padEnd(NAME_WIDTH)}${text.join(' |')}`.replace(/[ |]+$/, ''));
}

export function printHeader(driver, modes, titles = ['run time', 'pipeline creation']) {
  const titled = (title, cells) => [title.padStart(cells * 8)];
  const timing = ['ms', ...modes, 'noise'];
  console.log();
  print(driver, [
    ...titles.map((title) => titled(title, timing.length)),
    titled('picture before and after', 4),
  ]);
  print('', [timing, timing, ['colours', 'NaN', 'largest', 'differ']]);
}

export function printRow(row, modes) {
  const { before } = row;
  const timing = (what) => [
    before[what]?.toFixed(1) ?? '',
    ...[...modes, 'noise'].map((mode) => ratio(row[mode][what])),
  ];
  const most = (what) => Math.max(...modes.map((mode) => row[mode][what]));
  const picture = row.isReal
    ? [before.colours, percent(before.nans), short(most('largest')), percent(most('visible'))]
    : [];
  print(row.isHeldOut ? `${row.name} *` : row.name, [timing('run'), timing('creation'), picture]);
}

const geometricMean = (values) =>
  Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);

/** Noise is as bad in one direction as in the other. */
const worst = (values, mode) =>
  Math.max(...values.map((value) => (mode === 'noise' ? Math.max(value, 1 / value) : value)));

export function printSummaries(rows, modes) {
  const real = rows.filter((row) => row.isReal);
  const heldOut = real.filter((row) => row.isHeldOut);
  const groups = {
    [heldOut.length > 0 ? 'tuned to' : 'shown']: real.filter((row) => !row.isHeldOut),
    'held out (*)': heldOut,
    'in all': heldOut.length > 0 && heldOut.length < real.length ? real : [],
  };
  for (const [title, group] of Object.entries(groups)) {
    if (group.length < 2) continue;
    for (const [label, summarize] of Object.entries({ mean: geometricMean, worst })) {
      const cell = (what, mode) =>
        ratio(
          summarize(
            group.map((row) => row[mode][what]),
            mode,
          ),
        );
      const cells = (what) => ['', ...[...modes, 'noise'].map((mode) => cell(what, mode))];
      print(`${label} of ${group.length} ${title}`, [cells('run'), cells('creation')]);
    }
  }
}
