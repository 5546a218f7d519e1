// A half's bits, where the format has no 16-bit integer to hold them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { lower } from 'lowerkit';
import * as wgsl from 'lowerkit/wgsl';
import { needs } from '../support/judges.js';
import { dawnDevice } from '../support/wgsl/dawn.js';
import { sweep } from '../support/wgsl/sweep.js';
import { kernel } from './spirv/device.js';
import { assemble, disassemble, needsTools } from './spirv/tools.js';

test('in WGSL they are held in 32 bits', needs('dawn', 'lavapipe'), async (t) => {
  const device = await dawnDevice('lavapipe');
  t.after(() => device.destroy());
  for (const [name, call] of Object.entries({ abs: 'abs(a)', min: 'min(a, b)' })) {
    const lowered = (source) => {
      const { code } = wgsl.lower(source, { expand: [name] });
      assert.match(code, /bitcast<u32>\(vec2<f16>/);
      return code;
    };
    for (const lanes of [1, 3]) {
      const { error, at } = await sweep(device, lowered, call, Math[name], {
        element: 'f16',
        lanes,
      });
      assert.equal(error, 0, `${call} ${at}`);
    }
  }
});

test('SPIR-V that computes with them and lacks Int16 is refused', needsTools, () => {
  const text = disassemble(kernel({ type: 'short', expression: 'a % b' }));
  assert.equal(lower(assemble(text)).rewrites.length, 1);
  const lacking = assemble(text.replace('OpCapability Int16\n', ''));
  assert.throws(() => lower(lacking), { code: 'invalid-ir', message: /lacks the capability/ });
});
