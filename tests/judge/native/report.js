// Sums up samples, and asserts on the summary.
import assert from 'node:assert/strict';

const SPECIAL_FAULTS = ['wrongNaN', 'wrongInfinity', 'wrongZeroSign'];

function specialFault({ got, want }) {
  if (Number.isNaN(got) !== Number.isNaN(want)) return 'wrongNaN';
  if (Object.is(got, want)) return undefined;
  if (!Number.isFinite(got) || !Number.isFinite(want)) return 'wrongInfinity';
  return got === want ? 'wrongZeroSign' : undefined;
}

/**
 * `worst` is the sample furthest from the true result, in ULP. `inexact` lists the samples that
 * are not correctly rounded. Those in `wrongNaN`, `wrongInfinity` and `wrongZeroSign` are in neither.
 */
export function summarize(samples, model) {
  assert.ok(samples.length > 0, 'no samples to measure');
  const report = {
    model,
    count: samples.length,
    worst: { input: [], got: 0, want: 0, ulp: 0 },
    inexact: [],
    wrongNaN: [],
    wrongInfinity: [],
    wrongZeroSign: [],
  };
  for (const sample of samples) {
    const fault = specialFault(sample);
    if (fault) {
      report[fault].push(sample);
    } else if (Number.isFinite(sample.want)) {
      if (sample.got !== sample.want) report.inexact.push(sample);
      if (sample.ulp > report.worst.ulp) report.worst = sample;
    }
  }
  return report;
}

const show = (x) => (Object.is(x, -0) ? '-0' : String(x));

export const describeSample = ({ input, got, want, ulp }) =>
  `(${input.map(show).join(', ')}) gave ${show(got)}, not ${show(want)}: ${ulp.toPrecision(4)} ULP`;

function assertNone(report, fault) {
  const { model, count, [fault]: samples } = report;
  if (samples.length === 0) return;
  const examples = samples.slice(0, 5).map(describeSample).join('\n');
  assert.fail(`${fault} on ${samples.length} of ${count} inputs, under '${model}':\n${examples}`);
}

/** No NaN, infinity or sign of zero is wrong. */
export function assertSpecialsRight(report) {
  for (const fault of SPECIAL_FAULTS) assertNone(report, fault);
}

/** Special values are right, and the rest are within `ulp` of the true result. */
export function assertWithin(report, ulp) {
  assertSpecialsRight(report);
  const { model, worst } = report;
  assert.ok(worst.ulp <= ulp, `over ${ulp} ULP under '${model}': ${describeSample(worst)}`);
}

/** Every result is the correctly rounded one. */
export function assertExact(report) {
  assertSpecialsRight(report);
  assertNone(report, 'inexact');
}
