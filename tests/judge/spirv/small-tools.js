// What must hold of every module from which types are taken out.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { lower } from 'lowerkit';
import { ALL_SMALL } from './small-shaders.js';
import { disassemble, toolPath } from './tools.js';

const TRACES = {
  f16: /OpTypeFloat 16|OpCapability Float16/,
  i16: /OpTypeInt 16|OpCapability Int16/,
  i8: /OpTypeInt 8|OpCapability (Int8|\w+8Bit|\w+Constant8)|SPV_KHR_8bit/,
  f64: /OpTypeFloat 64|OpCapability \w*Float64/,
  i64: /OpTypeInt 64|OpCapability Int64/,
};
const STORAGE_OF_16_BITS = /OpCapability \w+16|SPV_KHR_16bit/;

/** Lowers, and checks that the output is valid, has no trace of the types, and is settled. */
export function expanded(binary, expand = ALL_SMALL, options = {}) {
  const { code } = lower(binary, { ...options, expand });
  const flags = ['--target-env', 'vulkan1.3', '--scalar-block-layout', '-'];
  execFileSync(toolPath('spirv-val'), flags, { input: code, stdio: 'pipe' });
  const text = disassemble(code);
  for (const name of expand) assert.doesNotMatch(text, TRACES[name]);
  if (expand.includes('f16') && expand.includes('i16'))
    assert.doesNotMatch(text, STORAGE_OF_16_BITS);
  assert.deepEqual(lower(code, { ...options, expand }).rewrites, []);
  return code;
}

export function assertSameBytes(got, want, message = '') {
  const at = got.findIndex((byte, index) => byte !== want[index]) & ~3;
  const word = (bytes) => Buffer.from(bytes.subarray(at, at + 4)).toString('hex');
  assert.equal(got.length, want.length);
  assert.ok(at < 0, `${message} at byte ${at}: ${word(got)}, and not ${word(want)}`);
}
