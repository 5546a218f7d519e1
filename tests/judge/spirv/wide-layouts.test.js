// Random shaders write the same bytes without 64-bit types as they do with lavapipe's real ones.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { needs } from '../../support/judges.js';
import { dispatch } from './device.js';
import { assertSameBytes, expanded } from './small-tools.js';
import { optimize } from './tools.js';
import {
  BOTH,
  BUFFER_BYTES,
  compileWide,
  GROUPS,
  moderateBytes,
  randomShader,
} from './wide-shaders.js';

const SHADERS = Number(process.env.SHADERS ?? 6);

describe('random layouts of 64 bits', needs('vulkan', 'clang', 'lavapipe', 'swiftshader'), () => {
  for (let seed = 1; seed <= SHADERS; seed++) {
    test(`seed ${seed}`, () => {
      const plain = compileWide(randomShader(seed));
      const binary = seed % 2 ? plain : optimize(plain, '-O', '--scalar-block-layout');
      const input = moderateBytes(seed, BUFFER_BYTES);
      const run = (driver, code) => dispatch(driver, code, input, GROUPS);
      const want = run('lavapipe', binary);
      assert.notDeepEqual(want, input);
      assertSameBytes(
        run('swiftshader', expanded(binary, [...BOTH, 'i16', 'i8'])),
        want,
        'SwiftShader',
      );
      const some = [BOTH, ['f64'], ['i64']][(seed + 1) % 3];
      assertSameBytes(run('lavapipe', expanded(binary, some)), want, `lavapipe, ${some}`);
    });
  }
});
