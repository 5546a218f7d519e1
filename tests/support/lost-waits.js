// Asks llc which waits it would have added, had it seen our assembly as an instruction.
//
// Two compilations differ in schedule and registers, so their waits cannot be matched one for one.
// Instead this takes llc's finished machine code, puts a real instruction in place of each fold,
// and runs the passes that add waits again. A second run adds a few waits whatever the code, so it
// is compared with a second run on the assembly.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { SELECTORS } from './amdgcn.js';
import { llvm } from './judges.js';

const WAIT_PASSES = ['si-insert-waitcnts', 'post-RA-hazard-rec', 'amdgpu-wait-sgpr-hazards'];

const FOLD = /INLINEASM &"v_.*/g;

async function llc(cpu, flags, input) {
  const all = [`-mcpu=${cpu}`, ...flags, '-simplify-mir', '-o', '-'];
  const running = promisify(execFile)(llvm('llc'), all, { maxBuffer: 2 ** 29 });
  running.child.stdin.end(input);
  return (await running).stdout;
}

/** To those passes every fold is alike: a plain vector instruction, with these registers. */
function asInstruction(assembly) {
  const [result, a, b = 0, c = 0] = assembly.match(/\$[sv]gpr\d+|\$vcc_(lo|hi)/g);
  return `${result} = V_MIN3_I32_e64 ${a}, ${b}, ${c}, implicit $exec`;
}

const revealed = (machineCode) => machineCode.replace(FOLD, asInstruction);

/** llc cannot read back these three parts of its own output. No wait depends on them. */
const readable = (machineCode) =>
  machineCode
    .replace(/^ *(scavengeFI|tracksRegLiveness):.*\n/gm, '')
    .replace(/(implicit[-\w ]* \$vcc)_lo/g, '$1');

/** Each function's name and lines. */
function bodies(machineCode) {
  const found = machineCode.matchAll(/^name: +(\S+)$.*?^body:.*?\n(.*?)^\.\.\.$/gms);
  return Array.from(found, ([, name, body]) => ({ name, lines: body.split('\n') }));
}

/** The place of the first line of `wanted` that `lines` do not have in that order, or -1. */
function firstMissing(wanted, lines) {
  let next = 0;
  return wanted.findIndex((line) => {
    next = lines.indexOf(line, next) + 1;
    return next === 0;
  });
}

/** How many folds reached the machine code, and each function's first lost wait, in its context. */
export async function lostWaits(ir, cpu, selector) {
  const compile = [...SELECTORS[selector], `-stop-after=${WAIT_PASSES.at(-1)}`];
  const compiled = readable(await llc(cpu, compile, ir));
  const addWaits = (code) => llc(cpu, ['-x=mir', `-run-pass=${WAIT_PASSES}`], code);
  const results = await Promise.all([compiled, revealed(compiled)].map(addWaits));
  const [hidden, seen] = results.map((code) => bodies(revealed(code)));
  const lost = seen.flatMap(({ name, lines }, index) => {
    if (firstMissing(lines, hidden[index].lines) < 0) return [];
    const at = lines.findIndex((line, number) => line !== hidden[index].lines[number]);
    const context = lines.slice(Math.max(0, at - 4), at + 3).join('\n');
    return `@${name} on ${cpu} under ${selector} lacks ${lines[at].trim()} in\n${context}`;
  });
  return { folds: compiled.match(FOLD)?.length ?? 0, lost };
}
