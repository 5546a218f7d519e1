// Measures the error of each WGSL helper beside its built-in's, on a driver.
import { lower } from 'lowerkit/wgsl';
import { installJudges } from '../scripts/setup/judges.js';
import { dawnDevice } from '../tests/support/wgsl/dawn.js';
import { GUARDED, sweep } from '../tests/support/wgsl/sweep.js';

export async function measureHelpers(driver) {
  await installJudges();
  const device = await dawnDevice(driver);
  const [asItIs, lowered] = [(code) => code, (code) => lower(code).code];
  const rows = {};
  for (const [expression, truth] of Object.entries(GUARDED)) {
    const worst = async (way, element) =>
      Number((await sweep(device, way, expression, truth, { element })).error.toPrecision(2));
    rows[expression] = {
      'built-in error': await worst(asItIs, 'f32'),
      'lowered error': await worst(lowered, 'f32'),
      ...(device.features.has('shader-f16') && { 'f16, ULP': await worst(lowered, 'f16') }),
    };
  }
  console.log(device.adapterInfo.description || device.adapterInfo.device);
  console.table(rows);
  device.destroy();
}
