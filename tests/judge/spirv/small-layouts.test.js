// Random shaders write the same bytes without small types as they do with lavapipe's real ones.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { needs } from '../../support/judges.js';
import { dispatch } from './device.js';
import {
  ALL_SMALL,
  BUFFER_BYTES,
  compileSmall,
  finiteBytes,
  GROUPS,
  randomShader,
} from './small-shaders.js';
import { assertSameBytes, expanded } from './small-tools.js';
import { optimize } from './tools.js';

const SHADERS = Number(process.env.SHADERS ?? 9);

describe(
  'random layouts and racing neighbours',
  needs('vulkan', 'clang', 'lavapipe', 'swiftshader'),
  () => {
    for (let seed = 1; seed <= SHADERS; seed++) {
      test(`seed ${seed}`, () => {
        const plain = compileSmall(randomShader(seed));
        const binary = seed % 2 ? plain : optimize(plain, '-O', '--scalar-block-layout');
        const input = finiteBytes(seed, BUFFER_BYTES);
        const run = (driver, code) => dispatch(driver, code, input, GROUPS);
        const want = run('lavapipe', binary);
        assert.notDeepEqual(want, input);
        const code = expanded(binary);
        assertSameBytes(run('lavapipe', code), want, 'lavapipe');
        assertSameBytes(run('swiftshader', code), want, 'SwiftShader');
        const alone = ALL_SMALL[seed % 3];
        assertSameBytes(run('lavapipe', expanded(binary, [alone])), want, `${alone} alone`);
      });
    }
  },
);
