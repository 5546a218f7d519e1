import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { lower, rules } from 'lowerkit';
import { lowerkit } from '../support/command.js';
import { ANGLE, ASSORTED, DXIL_ANGLE, DXIL_TRIPLE, MISSPELT } from '../support/samples.js';
import { scratch } from '../support/scratch.js';

const cwd = scratch({
  'angle.ll': DXIL_ANGLE,
  'bad.ll': MISSPELT,
  'code.bc': Uint8Array.of(0x42, 0x43, 0xc0, 0xde),
});
const success = (stdout) => ({ status: 0, stdout, stderr: '' });

test('lowers a file, or standard input, to standard output', () => {
  const expected = success(lower(DXIL_ANGLE).code);
  assert.deepEqual(lowerkit(['angle.ll'], { cwd }), expected);
  assert.deepEqual(lowerkit(['-', '-o', '-'], { input: DXIL_ANGLE }), expected);
  assert.deepEqual(lowerkit([], { input: DXIL_ANGLE }), expected);
});

for (const [flags, options] of [
  [
    '--target dxil --accuracy=fast --shader-model 6.3',
    { target: 'dxil', accuracy: 'fast', shaderModel: '6.3' },
  ],
  ['--target amdgcn --cpu gfx1030', { target: 'amdgcn', cpu: 'gfx1030' }],
  [
    '--target generic --expand atan2,frem --expand tanh',
    { target: 'generic', expand: ['atan2', 'frem', 'tanh'] },
  ],
  ['--target amdgcn --cpu gfx900 --keep min3', { target: 'amdgcn', cpu: 'gfx900', keep: ['min3'] }],
  [`--triple ${DXIL_TRIPLE}`, { triple: DXIL_TRIPLE }],
  ['--passes scalarizer', { passes: ['scalarizer'] }],
  ['--passes=', { passes: [] }],
]) {
  test(`${flags} means what the API's options do`, () => {
    const { status, stdout } = lowerkit(flags.split(' '), { input: ASSORTED });
    assert.deepEqual([status, stdout], [0, lower(ASSORTED, options).code]);
  });
}

test('reports every failing input, with a caret where there is a place', () => {
  const args = ['bad.ll', 'gone.ll', 'code.bc', '--target', 'dxil', '-o', 'out'];
  const { status, stdout, stderr } = lowerkit(args, { cwd });
  assert.deepEqual([status, stdout], [1, '']);
  assert.match(stderr, /^error: bad\.ll:2:10: .*\n(.*\n)*.*fsum float %a, %a\n.*\^/);
  assert.match(stderr, /^error: cannot read gone\.ll: no such file or directory$/m);
  assert.match(stderr, /^error: code\.bc:.*bitcode/m);
});

test('fails on a module with no target', () => {
  const { status, stderr } = lowerkit([], { input: ANGLE });
  assert.equal(status, 1);
  assert.match(stderr, /^error: <stdin>.*dxil/);
});

for (const [args, message] of [
  ['angle.ll --taget dxil', /'--taget'; see `lowerkit --help`/],
  ['angle.ll --target', /argument missing/],
  ['angle.ll bad.ll --target dxill -o out', /dxil\b/],
  ['angle.ll --features warp-drive', /warp-drive/],
  ['angle.ll bad.ll', /-o FOLDER/],
  ['angle.ll - -o out', /standard input has no name/],
  ['angle.ll ./angle.ll -o out', /would both be written to out.angle\.ll/],
  ['angle.ll --output=', /needs a path/],
  ['rules angle.ll', /see `lowerkit rules --help`/],
  ['opt angle.ll -scalariser', /scalarizer/],
  ['opt angle.ll -mattr=+x', /unknown flag -mattr/],
  ['opt angle.ll -o', /-o needs a value/],
  ['opt angle.ll -o -S', /-o needs a value/],
  ['opt angle.ll bad.ll', /one input/],
]) {
  test(`${args} is one line of wrong usage`, () => {
    const { status, stdout, stderr } = lowerkit(args.split(' '), { cwd });
    assert.deepEqual([status, stdout], [2, '']);
    assert.match(stderr, /^error: .*\n$/);
    assert.match(stderr, message);
  });
}

test('prints help and its version', () => {
  for (const subcommand of [[], ['rules'], ['opt']]) {
    const { status, stdout } = lowerkit([...subcommand, '--help']);
    assert.equal(status, 0);
    assert.match(stdout, new RegExp(`Usage:\\s+${['lowerkit', ...subcommand].join(' ')} `));
  }
  const manifest = readFileSync(new URL('../../Cargo.toml', import.meta.url), 'utf8');
  const [, version] = /^version = "(.+)"/m.exec(manifest);
  assert.deepEqual(lowerkit(['--version']), success(`lowerkit ${version}\n`));
});

test('rules prints a table, or JSON', () => {
  const expected = rules({ target: 'dxil' });
  assert.deepEqual(JSON.parse(lowerkit(['rules', '--target', 'dxil', '--json']).stdout), expected);
  const [heading, ...rows] = lowerkit(['rules', '--target', 'dxil']).stdout.trimEnd().split('\n');
  assert.match(heading, /^operation +type +rule +accuracy +cost +bound +at worst$/);
  assert.deepEqual(
    rows.map((row) => row.slice(heading.indexOf('bound')).split(/ {2,}/)),
    expected.map((it) => [
      it.bound,
      it.worstCaseBound === it.bound ? 'the same' : it.worstCaseBound,
    ]),
  );
});

for (const [flags, passes] of [
  ['-S', []],
  ['-S -dxil-intrinsic-expansion --scalarizer -o -', ['dxil-intrinsic-expansion', 'scalarizer']],
  ['--passes=scalarizer,dxil-legalize -disable-verify', ['scalarizer', 'dxil-legalize']],
  ['-passes module(function(scalarizer<load-store>))', ['scalarizer<load-store>']],
]) {
  test(`opt ${flags} runs those passes as upstream does`, () => {
    const { code } = lower(ASSORTED, { triple: DXIL_TRIPLE, accuracy: 'upstream', passes });
    const args = ['opt', `-mtriple=${DXIL_TRIPLE}`, ...flags.split(' ')];
    assert.deepEqual(lowerkit(args, { input: ASSORTED }), success(code));
  });
}

test("opt drops the input's comments, and keeps strings and its own kind of comment", () => {
  const input = `; CHECK: "
@text = constant [3 x i8] c"a;b"; why
; Function Attrs: nounwind
declare void @f() nounwind
  ; last`;
  const expected = `@text = constant [3 x i8] c"a;b"
; Function Attrs: nounwind
declare void @f() nounwind
`;
  assert.deepEqual(lowerkit(['opt', '-S'], { input }), success(expected));
});

test('opt -disable-output still checks its input', () => {
  assert.deepEqual(lowerkit(['opt', '-disable-output', 'angle.ll'], { cwd }), success(''));
  assert.equal(lowerkit(['opt', '-disable-output', 'bad.ll'], { cwd }).status, 1);
});

test('verify prints tables, and fails with a witness', () => {
  const passed = lowerkit(['verify', 'angle.ll'], { cwd });
  assert.equal(passed.status, 0);
  assert.match(passed.stdout, /^atan2\.precise float +passed +2 ULP +1\.\d+ ULP /m);
  assert.match(passed.stdout, /^angle +differs .*\n\nok: checked 1 rule, 1 function\n$/m);

  const failed = lowerkit(['verify', '--accuracy', 'upstream'], { input: DXIL_ANGLE });
  assert.equal(failed.status, 1);
  assert.match(failed.stdout, /^ {2}\(0, 0\) gives 1\.57079637, not 0$/m);
  assert.equal(lowerkit(['verify', '--samples', 'many', 'angle.ll'], { cwd }).status, 2);
});

test('verify says what it could not check, and passes on the warnings', () => {
  const verified = (body, ...flags) =>
    lowerkit(['verify', '--target', 'dxil', ...flags], {
      input: `define void @f(ptr %p, <2 x float> %v, float %x) {\n${body}\nret void\n}`,
    });
  const outcome = ({ status, stdout }) => [status, stdout.trimEnd().split('\n').at(-1)];
  const sum = '%s = fadd <2 x float> %v, %v\nstore <2 x float> %s, ptr %p';
  assert.deepEqual(outcome(verified('')), [0, 'nothing to check: lowering makes no rewrite']);
  assert.deepEqual(outcome(verified(sum)), [
    1,
    'not ok: no rewrite could be checked; not checked: 1 function, 2 other rewrites',
  ]);
  assert.deepEqual(outcome(verified(`${sum}\n%r = frem float %x, 3.0`)), [
    0,
    'ok: checked 1 rule; not checked: 1 function, 2 other rewrites',
  ]);
  const flawed = verified('%a = fadd float %b, %x\n%b = fadd float %x, %x');
  assert.match(flawed.stderr, /^warning: <stdin>:2:/);
  assert.match(flawed.stdout, /; 1 warning\n$/);
});

test('an empty SPIR-V file is an error', () => {
  const folder = scratch({ 'empty.spv': '' });
  for (const args of [['verify'], ['check'], [], ['--target', 'generic']]) {
    const { status, stderr } = lowerkit([...args, 'empty.spv'], { cwd: folder });
    assert.deepEqual([status, /empty\.spv: word 0: the input is empty/.test(stderr)], [1, true]);
  }
  assert.equal(lowerkit(['verify', '--target', 'vulkan'], { input: '' }).status, 1);
});

test('verify --json keeps the numbers that JSON lacks', () => {
  const { stdout } = lowerkit(['verify', '--json', '--accuracy=upstream', 'angle.ll'], { cwd });
  const { input, actual, ulp } = JSON.parse(stdout).rules[0].rounded.wrongNaNs.first;
  assert.deepEqual([input, actual, ulp], [['Infinity', 'Infinity'], 'NaN', 'Infinity']);
});
