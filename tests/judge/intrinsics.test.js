// Each float intrinsic, on each target: llc compiles what lowerkit gives, or lowerkit said why not.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { describe, test } from 'node:test';
import { lower } from 'lowerkit';
import { llvm, needs } from '../support/judges.js';
import { calls } from './float-intrinsics.js';

/** `foreign` finds what the output would need from a library, or from another kind of device. */
const JUDGES = {
  amdgcn: {
    command: ['llc', '-mtriple=amdgcn-amd-amdhsa', '-mcpu=gfx1030'],
    foreign: /^.*\s(?!lowerkit)[\w.]+@(gotpc)?rel32.*/m,
  },
  nvptx: { command: ['llc', '-mtriple=nvptx64', '-mcpu=sm_75'], foreign: /\.extern.*/ },
  vulkan: {
    command: ['llc', '-mtriple=spirv-unknown-vulkan1.3-library'],
    foreign: /OpenCL\.std|SaturatedConversion|".*" Import$/m,
  },
  // LLVM's releases have no DirectX back end. In DXIL, no intrinsic is left.
  dxil: { command: ['opt', '-S'], foreign: /call .*@(?!dx\.op\.).*/ },
};

const together = (cases) => cases.map(({ text }) => text).join('');

/** Whether lowering ends in a warning or an error, which must have a place in the body. */
function isReported({ text, label }, target) {
  let said;
  try {
    said = lower(text, { target }).warnings.find(({ code }) => code === 'unsupported');
  } catch (error) {
    assert.equal(error.code, 'unsupported', `${label}: ${error.message}`);
    said = error;
  }
  if (said) assert.ok(said.line >= 2, `${label}: ${said.message}`);
  return said !== undefined;
}

/** All in one module, and by halves only if that fails. */
function faults(cases, target) {
  if (cases.length === 0) return [];
  const { command, foreign } = JUDGES[target];
  const [tool, ...args] = command;
  const { status, stdout, stderr } = spawnSync(llvm(tool), args, {
    input: lower(together(cases), { target }).code,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
    env: { LLVM_DISABLE_SYMBOLIZATION: '1' },
  });
  const fault = status === 0 ? stdout.match(foreign)?.[0] : stderr.split('\n')[0] || 'a crash';
  if (!fault) return [];
  if (cases.length === 1) return [`${cases[0].label}: ${fault}`];
  const middle = cases.length >> 1;
  const found = [cases.slice(0, middle), cases.slice(middle)].flatMap((it) => faults(it, target));
  return found.length > 0 ? found : [fault];
}

/** On a half, a float or a double, only these may be left with a warning or refused. */
const MAY_BE_REPORTED = /^vp\.|^vector\.partial|^frexp.*i16/;
const ALSO_ON = { amdgcn: /\(.*float.*tonearestaway/, dxil: /^arithmetic\.fence|i8/ };

for (const target of Object.keys(JUDGES)) {
  describe(`float intrinsics on ${target}`, needs('llc', 'opt'), () => {
    test('halves, floats and doubles compile', () => {
      const all = calls(['half', 'float', 'double']);
      const reported = new Set(all.filter((it) => isReported(it, target)));
      const isExpected = (label) => MAY_BE_REPORTED.test(label) || ALSO_ON[target]?.test(label);
      const labels = [...reported].map(({ label }) => label);
      assert.deepEqual(
        labels.filter((label) => !isExpected(label)),
        [],
      );
      assert.deepEqual(
        faults(
          all.filter((it) => !reported.has(it)),
          target,
        ),
        [],
      );
    });

    test('other float types compile, or are reported', () => {
      const silent = calls(['bfloat', 'fp128']).filter((it) => !isReported(it, target));
      assert.deepEqual(faults(silent, target), []);
    });
  });
}
