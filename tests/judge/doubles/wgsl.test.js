// Each basic operation gives the host's bits in Chromium's WebGPU, on SwiftShader.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { root } from '../../../scripts/setup/process.js';
import { launch, serveTogether } from '../../support/browser.js';
import { needs } from '../../support/judges.js';
import { scratch } from '../../support/scratch.js';
import { operationsIn } from './operations.js';
import { assertSameAsHost, BATCH, WORKGROUPS } from './oracle.js';
import { wgslShader } from './shaders.js';

/** Runs in the page. Gives the checksums in base 64. */
async function runBatch({ code, workgroups, start }) {
  const batch = await (await fetch('/data/batch', { cache: 'no-store' })).bytes();
  if (!globalThis.run) {
    const { init, lowerGpu } = await import('/checkout/pkg/wgsl/browser.js');
    const { prepare } = await import('/checkout/tests/support/wgsl/compute.js');
    await init();
    const device = await (await lowerGpu(navigator.gpu).requestAdapter()).requestDevice();
    globalThis.input = new Uint8Array(batch.length);
    globalThis.run = await prepare(device, code, globalThis.input, workgroups);
  }
  globalThis.input.set(batch);
  return new Uint8Array((await globalThis.run()).buffer, start).toBase64();
}

test('from WGSL', needs('clang', 'chromium'), async (t) => {
  const data = scratch();
  const page = await (await launch(t, ['--enable-unsafe-webgpu'])).newPage();
  await page.goto(
    `${await serveTogether(t, { checkout: root, data })}/checkout/tests/browser/blank.html`,
  );
  const job = { code: wgslShader(), workgroups: WORKGROUPS, start: 24 * BATCH };
  await assertSameAsHost(operationsIn('wgsl'), async (buffer) => {
    writeFileSync(join(data, 'batch'), buffer);
    return Buffer.from(await page.evaluate(runBatch, job), 'base64');
  });
});
