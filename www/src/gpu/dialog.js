// "Test this GPU": the built-ins beside their lowered versions, on the visitor's own device.
import { byId, fill, html, messageOf, table } from '../dom.js';
import { show } from '../numbers.js';
import { BLANK } from '../state.js';
import { judge, run, SHADER } from './built-ins.js';

/** @import { Engine } from '../engine/client.js' */

/** @typedef {ReturnType<typeof judge>[number]} Verdict */

const NO_WEBGPU = 'This browser offers no WebGPU device, so there is nothing to test here.';

/** @param {Verdict} verdict */
function cellOf({ expression, tried, wrong }) {
  if (wrong.length === 0) return html('td', { class: 'right' }, `✓ all ${tried} right`);
  const { a, b, actual, expected } = wrong[0];
  const text = (/** @type {number} */ x) => show(Math.fround(x), 'float');
  const call = expression.replace(/\b[ab]\b/g, (name) => text(name === 'a' ? a : b));
  const example = html('small', {}, `${call} gives ${text(actual)}, not ${text(expected)}`);
  return html('td', { class: 'wrong' }, `✗ ${wrong.length} of ${tried} wrong`, example);
}

/** @param {Engine} engine */
async function test(engine) {
  const adapter = await navigator.gpu?.requestAdapter();
  if (!adapter) return NO_WEBGPU;
  const { vendor, architecture, description } = adapter.info ?? {};
  fill(byId('gpu-name'), description || [vendor, architecture].join(' '));
  const { output, problems } = await engine.call('lower', {
    ...BLANK,
    format: 'wgsl',
    source: SHADER,
  });
  if (!output) throw new Error(problems[0].message);

  const device = await adapter.requestDevice();
  const runs = Promise.all([SHADER, String(output.code)].map((code) => run(device, code)));
  const [own, lowered] = (await runs.finally(() => device.destroy())).map(judge);
  const rows = own.map((it, at) =>
    html('tr', {}, html('th', { scope: 'row' }, it.expression), cellOf(it), cellOf(lowered[at])),
  );
  fill(byId('gpu-results'), table(['f32', 'built-in', 'after lowerkit'], rows));
  const [before, after] = [own, lowered].map(
    (all) => all.filter((it) => it.wrong.length > 0).length,
  );
  return `${before} of ${own.length} built-ins go wrong here. After lowering: ${after || 'none'}.`;
}

/** @param {Engine} engine */
export function connectGpuTest(engine) {
  const dialog = /** @type {HTMLDialogElement} */ (byId('gpu'));
  byId('gpu-close').onclick = () => dialog.close();
  byId('test-gpu').onclick = async () => {
    dialog.showModal();
    if (dialog.ariaBusy === 'true') return;
    dialog.ariaBusy = 'true';
    fill(byId('gpu-results'));
    fill(byId('gpu-verdict'), 'Running…');
    const verdict = await test(engine).catch((error) => `The test failed: ${messageOf(error)}`);
    fill(byId('gpu-verdict'), verdict);
    dialog.ariaBusy = 'false';
  };
}
