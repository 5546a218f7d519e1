// evaluate and verify, against lli and against native code measured with long-double libm.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { evaluate, lower, verify } from 'lowerkit';
import { outputOf } from '../support/command.js';
import { llvm, needs } from '../support/judges.js';
import { driver, randomModule } from '../support/random-programs.js';
import { scratch } from '../support/scratch.js';

const COUNT = 60;
const SEEDS = [0, 90, 4000000007];
const program = randomModule(COUNT);

const interpret = (code) =>
  Array.from({ length: COUNT }, (_, index) =>
    SEEDS.map((seed) => `${evaluate(code, `f${index}`, [seed])}\n`).join(''),
  ).join('');

test('the interpreter agrees with lli on random programs', needs('lli'), () => {
  const expected = outputOf(llvm('lli'), ['-O0'], { input: program + driver(COUNT, SEEDS) });
  assert.equal(interpret(program), expected);
  // These hold dx.op calls and min3, which lli cannot run.
  const folded = lower(program, { target: 'amdgcn', cpu: 'gfx1030' }).code;
  assert.ok(/asm "v_m(in|ax)3/.test(folded));
  assert.equal(interpret(folded), expected);
  assert.equal(interpret(lower(program, { target: 'dxil' }).code), expected);
});

const STRUCTS = `
typedef float float3 __attribute__((ext_vector_type(3)));
struct Inner { char tag; double weight; short steps[3]; };
struct __attribute__((packed)) Packed { char tag; int count; };
struct Outer { float3 place; struct Inner inner[2]; struct Packed packed; int *link; };
static void fill(struct Outer *outer, int seed) {
  for (int i = 0; i < 6; i++) outer->inner[i % 2].steps[i / 2] = seed * (i + 1);
  outer->inner[1].weight = seed / 7.0;
  outer->packed.count = seed;
  outer->place.y = seed % 5;
}
long f0(unsigned seed) {
  struct Outer outer;
  int local = 3;
  outer.link = &local;
  fill(&outer, seed % 1000);
  switch (seed % 4) { case 0: *outer.link = 9; break; case 2: *outer.link += 1; }
  unsigned char *bytes = (unsigned char *)&outer;
  long sum = bytes[__builtin_offsetof(struct Outer, packed.count)] + local + (long)outer.place.y;
  return sum + (long)(outer.inner[1].weight * 100) + outer.inner[seed % 2].steps[seed % 3];
}`;

for (const level of ['-O0', '-O1']) {
  test(`it lays out memory as clang ${level} does`, needs('clang', 'lli'), () => {
    const flags = ['-x', 'c', level, '-S', '-emit-llvm', '-o', '-', '-'];
    const code = outputOf(llvm('clang'), flags, { input: STRUCTS });
    const seeds = [0, 1, 2, 7, 998, 4000000007];
    const expected = outputOf(llvm('lli'), [], { input: code + driver(1, seeds) });
    assert.equal(seeds.map((seed) => `${evaluate(code, 'f0', [seed])}\n`).join(''), expected);
  });
}

// How far a double is from the true result, in ULP, by long-double libm.
const MEASURE = `
#include <math.h>
#include <stdio.h>
int main(void) {
  double y, x = 1, actual;
  while (scanf("%la %la %la", &y, &x, &actual) == 3) {
    long double truth = x != x ? tanhl(y) : atan2l(y, x);
    printf("%.4Lf\\n", fabsl(ldexpl(actual - truth, 52 - ilogbl(truth))));
  }
}`;

test('the error that it reports for a double is the true one', needs('clang'), () => {
  const measure = `${scratch()}/measure`;
  outputOf(llvm('clang'), ['-x', 'c', '-', '-lm', '-o', measure], { input: MEASURE });
  const module = `define void @f(double %y, double %x) {
    %a = call double @llvm.atan2.f64(double %y, double %x)
    %t = call double @llvm.tanh.f64(double %y)
    ret void
  }`;
  const reports = [0, 1, 2].flatMap((seed) => verify(module, { target: 'dxil', seed }).rules);
  assert.equal(reports.length, 6);
  for (const { input, actual, ulp } of reports.map((report) => report.rounded.worst)) {
    const line = `${input[0]} ${input[1] ?? 'nan'} ${actual}`;
    assert.ok(ulp > 0.5);
    assert.ok(Math.abs(Number(outputOf(measure, [], { input: line })) - ulp) < 0.01, line);
  }
});
