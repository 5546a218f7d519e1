// Compares our uniformity analysis with LLVM's. A probe, min(min(x, 1), 2), stands wherever a
// verdict is wanted: under `upstream` it is folded exactly if it is divergent.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { test } from 'node:test';
import { lower } from 'lowerkit';
import { definitions, TRIPLE } from '../support/amdgcn.js';
import { llvm, needs } from '../support/judges.js';
import { random, times } from './native/inputs.js';

const probe = (name, value) => `  %${name}.inner = call i32 @llvm.smin.i32(i32 ${value}, i32 1)
  %${name}.probe = call i32 @llvm.smin.i32(i32 %${name}.inner, i32 2)`;

function opt(ir, passes) {
  const flags = ['-S', '-mcpu=gfx1030', `-passes=${passes}`];
  const run = spawnSync(llvm('opt'), flags, { input: ir, encoding: 'utf8', maxBuffer: 2 ** 28 });
  assert.equal(run.status, 0, run.stderr);
  return run;
}

/** For each probe, whether LLVM and we find it divergent. */
function verdicts(ir) {
  const { code } = lower(ir, { cpu: 'gfx1030', accuracy: 'upstream', passes: ['verify', 'min3'] });
  const folded = definitions(code);
  const reports = opt(ir, 'print<uniformity>').stderr.split(/^UniformityInfo for function '/m);
  const report = new Map(reports.map((text) => [text.slice(0, text.indexOf("'")), text]));
  return [...definitions(ir)].flatMap(([name, text]) =>
    Array.from(text.matchAll(/(%\S+\.probe) =/g), ([, value]) => ({
      place: `${value} in\n${text}`,
      theirs: new RegExp(`DIVERGENT: +${value} =`).test(report.get(name)),
      ours: folded.get(name).includes(`${value} = call i32 asm`),
    })),
  );
}

function assertVaried(found, least) {
  const divergent = found.filter(({ ours }) => ours).length;
  assert.ok(
    divergent >= least && found.length - divergent >= least,
    `${divergent} of ${found.length}`,
  );
}

const intrinsic = (name, ...operands) =>
  `%x = call i32 @llvm.amdgcn.${name}(${operands.join(', ')})`;
const load = (space, kind = '') => `%p = inttoptr i32 %s to ptr addrspace(${space})
  %x = load ${kind} i32, ptr addrspace(${space}) %p, align 4`;

const SOURCES = [
  '%x = add i32 %s, 1',
  '%x = add i32 %s, %v',
  ...[0, 1, 3, 4, 5].map((space) => load(space)),
  load(1, 'volatile'),
  '%p = inttoptr i32 %v to ptr addrspace(1)\n  %x = load i32, ptr addrspace(1) %p',
  '%x = atomicrmw add ptr addrspace(1) null, i32 1 monotonic',
  '%c = cmpxchg ptr addrspace(1) null, i32 1, i32 2 monotonic monotonic\n  %x = extractvalue { i32, i1 } %c, 0',
  '%x = call i32 @elsewhere(i32 %s)',
  '%x = call i32 asm "", "=v,s"(i32 %s)',
  '%x = call i32 asm "", "=s,v"(i32 %v)',
  '%x = call i32 @llvm.ctpop.i32(i32 %s)',
  intrinsic('workitem.id.x'),
  intrinsic('workgroup.id.y'),
  intrinsic('mbcnt.lo', 'i32 -1', 'i32 0'),
  intrinsic('readfirstlane', 'i32 %v'),
  intrinsic('readlane', 'i32 %v', 'i32 3'),
  intrinsic('writelane', 'i32 %s', 'i32 3', 'i32 %s'),
  `%c = icmp eq i32 %v, 0\n  ${intrinsic('ballot', 'i1 %c')}`,
  intrinsic('ds.swizzle', 'i32 %s', 'i32 1'),
  intrinsic('ds.bpermute', 'i32 %s', 'i32 %s'),
  intrinsic('ds.permute', 'i32 %s', 'i32 %s'),
  intrinsic('mov.dpp', 'i32 %s', 'i32 1', 'i32 15', 'i32 15', 'i1 false'),
  intrinsic('permlane16', ...times(4, () => 'i32 %s'), 'i1 false', 'i1 false'),
  intrinsic('permlane64', 'i32 %s'),
  intrinsic('set.inactive', 'i32 %s', 'i32 0'),
  intrinsic('wave.reduce.umin', 'i32 %v', 'i32 0'),
  intrinsic('ubfe', 'i32 %s', 'i32 %s', 'i32 4'),
  intrinsic('s.buffer.load', '<4 x i32> zeroinitializer', 'i32 %v', 'i32 0'),
  intrinsic('raw.buffer.load', '<4 x i32> zeroinitializer', 'i32 %s', 'i32 0', 'i32 0'),
  intrinsic(
    'raw.buffer.atomic.add',
    'i32 1',
    '<4 x i32> zeroinitializer',
    'i32 0',
    'i32 0',
    'i32 0',
  ),
  '%f = call float @llvm.amdgcn.interp.mov(i32 2, i32 0, i32 0, i32 %s)\n  %x = bitcast float %f to i32',
];

test('sources of divergence are those that LLVM has', needs('opt'), () => {
  const conventions = ['', 'amdgpu_kernel', 'amdgpu_ps', 'amdgpu_cs', 'amdgpu_gfx'];
  // The addition keeps the source apart from the probe, which is then always safe to fold.
  const functions = conventions.flatMap((convention, row) =>
    SOURCES.map(
      (source, column) => `define ${convention} void @f${row}.${column}(i32 inreg %s, i32 %v) {
  ${source}
  %y = mul i32 %x, %x
${probe('y', '%y')}
  ret void
}
`,
    ),
  );
  const found = verdicts(`${TRIPLE}declare i32 @elsewhere(i32)\n${functions.join('')}`);
  for (const { ours, theirs, place } of found) assert.equal(ours, theirs, place);
  assertVaried(found, 50);
});

const VARIABLES = 4;

/** Blocks that update variables in memory, which mem2reg then turns into phis. */
function controlFlow(name, rng, { pickTarget, returnsEarly }) {
  const count = rng.whole(4, 12);
  const variable = () => `ptr addrspace(5) %m${rng.whole(0, VARIABLES - 1)}`;
  function terminator(block) {
    if (block === count - 1 || (returnsEarly && rng.whole(0, 15) === 0)) return 'ret void';
    const other = () => `label %b${pickTarget(rng, block, count - 1)}`;
    const next = `label %b${block + 1}`;
    const tested = [`%a${block}`, '%s', '%s', '%v'][rng.whole(0, 3)];
    if (rng.whole(0, 5) === 0)
      return `switch i32 ${tested}, ${next} [ i32 1, ${other()} i32 2, ${other()} ]`;
    return `%c${block} = icmp eq i32 ${tested}, ${block}\n  br i1 %c${block}, ${next}, ${other()}`;
  }
  const blocks = times(
    count,
    (block) => `b${block}:
  %a${block} = load i32, ${variable()}
${probe(`b${block}`, `%a${block}`)}
  %n${block} = add i32 ${rng.sign() > 0 ? `%a${block}` : '%s'}, ${block + 1}
  store i32 %n${block}, ${variable()}
  ${terminator(block)}`,
  );
  const variables = times(
    VARIABLES,
    (index) => `  %m${index} = alloca i32, addrspace(5)
  store i32 %s, ptr addrspace(5) %m${index}`,
  );
  const body = ['entry:', ...variables, '  br label %b0', ...blocks].join('\n');
  return `define amdgpu_ps void @${name}(i32 inreg %s, i32 %v) {\n${body}\n}\n`;
}

/** The verdicts on seeded graphs, split by whether LLVM finds an irreducible cycle. */
function randomVerdicts(shape) {
  const rng = random(7);
  const source = times(250, (index) => controlFlow(`f${index}`, rng, shape)).join('');
  const { stdout, stderr } = opt(TRIPLE + source, 'unreachableblockelim,mem2reg,print<cycles>');
  const cycles = stderr.split(/^CycleInfo for function: /m).slice(1);
  const functions = [...definitions(stdout).values()];
  const having = (irreducible) =>
    functions.filter(
      (_, index) => /entries\(\S+ \S+/.test(cycles[index].replace(/\).*/g, '')) === irreducible,
    );
  const [reducible, irreducible] = [false, true].map((it) =>
    verdicts(TRIPLE + having(it).join('\n')),
  );
  return { reducible, irreducible };
}

for (const [title, shape] of Object.entries({
  'branches and switches': {
    pickTarget: (rng, block, last) => rng.whole(block + 1, last),
    returnsEarly: true,
  },
  'branches inside a loop': {
    pickTarget: (rng, block, last) => (block === last - 1 ? 0 : rng.whole(block + 1, last - 1)),
  },
})) {
  test(`verdicts are LLVM's on ${title}`, needs('opt'), () => {
    const { reducible } = randomVerdicts(shape);
    for (const { ours, theirs, place } of reducible) assert.equal(ours, theirs, place);
    assertVaried(reducible, 100);
  });
}

test("verdicts are near LLVM's on tangles of loops", needs('opt'), () => {
  const { reducible, irreducible } = randomVerdicts({
    pickTarget: (rng, _, last) => rng.whole(0, last),
    returnsEarly: true,
  });
  // LLVM 22 misses some lanes that leave a loop early, and we are finer on nested loops.
  const differing = reducible.filter(({ ours, theirs }) => ours !== theirs);
  assert.ok(differing.length < reducible.length / 25, `${differing.length} of ${reducible.length}`);
  assertVaried(reducible, 100);
  // Where a loop has two entries we may not know, but never call a uniform value divergent.
  for (const { ours, theirs, place } of irreducible) assert.ok(theirs || !ours, place);
  assertVaried(irreducible, 10);
});
