// Prints docs/accuracy.md's last table: machine instructions for each libm function on gfx1030, from
// lowerkit and from libclc. Both go through the same opt and llc, with every call inlined.
//
//   npm run build && node bench/libm-libclc.js
import { execFileSync } from 'node:child_process';
import { lower } from 'lowerkit';
import { judge, llvm } from '../tests/support/judges.js';

const UNARY = 'sin cos tan asin acos atan sinh cosh tanh exp exp2 exp10 log log2 log10'.split(' ');
const FUNCTIONS = [...UNARY, 'atan2', 'pow'];

/** Each type's suffix in an intrinsic's name, and its code in a mangled one. */
const TYPES = { half: ['f16', 'Dh'], float: ['f32', 'f'], double: ['f64', 'd'] };

const run = (tool, args, input) =>
  execFileSync(llvm(tool), args, { input, encoding: 'utf8', maxBuffer: 2 ** 28, stdio: 'pipe' });

/** A function `op_type` for each case, which calls what `callee` names. */
function wrappers(callee) {
  const wrapper = (op, type) => {
    const operands = UNARY.includes(op) ? [`${type} %x`] : [`${type} %x`, `${type} %y`];
    const call = `${type} @${callee(op, TYPES[type], operands.length)}(${operands})`;
    return `declare ${call}\ndefine ${type} @${op}_${type}(${operands}) {
      %r = call ${call}\n ret ${type} %r\n}\n`;
  };
  const all = FUNCTIONS.flatMap((op) => Object.keys(TYPES).map((type) => wrapper(op, type)));
  return `target triple = "amdgcn-amd-amdhsa"\n${all.join('')}`;
}

/** Each wrapper's instructions, less waits and the return. */
function count(code) {
  const passes = ['-passes=default<O2>', '-inline-threshold=100000'];
  const optimized = run('opt', ['-S', '-mcpu=gfx1030', ...passes], code);
  const assembly = run('llc', ['-mcpu=gfx1030'], optimized);
  if (assembly.includes('s_swappc')) throw new Error('a call was not inlined');
  const counts = {};
  for (const [, name, body] of assembly.matchAll(/^(\w+):(.*?)^\.Lfunc_end/gms)) {
    counts[name] = body.match(/^\t(?!s_waitcnt|s_setpc|s_clause|s_nop)[a-z]+_/gm).length;
  }
  return counts;
}

if (!judge('libclc') || !llvm('llc')) {
  console.error("This needs LLVM 22 and Debian's libclc-22, which `npm test` installs.");
  process.exit(1);
}

const intrinsics = wrappers((op, [suffix]) => `llvm.${op}.${suffix}`);
const [precise, fast] = ['precise', 'fast'].map((accuracy) => lower(intrinsics, { accuracy }).code);
const mangled = wrappers((op, [, code], arity) => `_Z${op.length}${op}${code.repeat(arity)}`);
const linking = ['-S', '--only-needed', '--internalize', '-', judge('libclc')];
const columns = [precise, fast, run('llvm-link', linking, mangled)].map(count);
// The one freeze is the condition of the branch that only a large angle takes.
const usual = count(precise.replaceAll('freeze i1', 'and i1 false,'));

const row = (cells) => console.log(`| ${cells.join(' | ')} |`);
const headings = Object.keys(TYPES).flatMap((type) => [`${type}: precise`, 'fast', 'libclc']);
row(['Function', ...headings]);
row(['---', ...headings.map(() => '---:')]);
for (const op of FUNCTIONS) {
  const cells = Object.keys(TYPES).flatMap((type) => {
    const name = `${op}_${type}`;
    const [whole, ...others] = columns.map((counts) => counts[name]);
    return [usual[name] < whole ? `${whole} (${usual[name]})` : whole, ...others];
  });
  row([op, ...cells]);
}
