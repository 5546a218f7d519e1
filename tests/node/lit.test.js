// The runner of .ll tests must fail what is wrong, or every such test is worthless.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { execute } from '../support/command.js';
import { needs } from '../support/judges.js';
import { ANGLE, ASSORTED } from '../support/samples.js';
import { scratch } from '../support/scratch.js';

/** Runs tests, each named `passed-...` or `failed-...` after what must become of it. */
function assertOutcomes(tests) {
  const files = Object.entries(tests).map(([name, text]) => [`with space/${name}.ll`, text]);
  const folder = scratch(Object.fromEntries(files));
  const { status, stdout } = execute(process.execPath, ['scripts/lit.js', folder]);
  const outcomes = [...stdout.matchAll(/^(\w+) .*\/(\w+)-[\w-]+\.ll$/gm)];
  assert.equal(outcomes.length, files.length, stdout);
  for (const [, actual, expected] of outcomes) assert.equal(actual, expected, stdout);
  assert.equal(status, 1);
}

test('runs RUN lines as lit does', needs('FileCheck'), () => {
  const expand = '--target dxil --accuracy fast';
  assertOutcomes({
    'passed-continued': `; RUN: opt -S < %s \\\n; RUN:   | FileCheck %s\n; CHECK: @angle\n${ANGLE}`,
    'passed-temporary': `; RUN: lowerkit %s ${expand} -o %t\n; RUN: not cmp -s %s %t\n${ANGLE}`,
    'passed-not': '; RUN: not opt -S %s\nnonsense',
    'failed-not': '; RUN: not opt -S %s',
    'failed-not-found': '; RUN: not no-such-program',
    'failed-pipe': '; RUN: false | true',
    'failed-second-line': '; RUN: true\n; RUN: false',
    'failed-echo': `; RUN: lowerkit %s --passes= | FileCheck %s\n; CHECK: absent\n${ANGLE}`,
    'failed-no-run-line': ANGLE,
  });
});

test('compares the folds of an llc test, function by function', needs('llc', 'FileCheck'), () => {
  const run = '; RUN: llc -mtriple=amdgcn-amd-mesa3d -mcpu=gfx1010 < %s | FileCheck %s';
  const least = ASSORTED.match(/define i32 @least.*?\n}/s)[0];
  const checking = (lines) => `${run}\n${lines}\n${least}\ndeclare i32 @llvm.smin.i32(i32, i32)\n`;
  assertOutcomes({
    'passed-fold': checking('; CHECK-LABEL: least:\n; CHECK: v_min3_i32 v0, v0, v1, v2'),
    'failed-unwanted-fold': checking('; CHECK-LABEL: least:\n; CHECK: v_min_i32 v0, v0, v1'),
    'failed-other-fold': checking('; CHECK-LABEL: least:\n; CHECK: v_min3_u32 v0, v0, v1, v2'),
    'failed-no-label': checking(''),
  });
});
