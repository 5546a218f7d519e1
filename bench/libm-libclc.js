// Prints docs/accuracy.md's last tables: machine instructions on gfx1030 for each function that both
// lowerkit and libclc have. The same calls go through each, and then through the same opt and llc.
//
//   npm run build && node bench/libm-libclc.js [FUNCTION...]
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { lower } from 'lowerkit';
import { judge, llvm } from '../tests/support/judges.js';

/** Each type's code in a mangled name. */
const FLOATS = { half: 'Dh', float: 'f', double: 'd' };
const TYPES = { ...FLOATS, int: 'i' };

/** These are measured on three lanes, and the rest on scalars. */
const GEOMETRY = /dot|cross|length|distance|normalize/;

/** These branch only for a large angle. */
const REDUCING = ['sin', 'cos', 'tan', 'sincos'];

const run = (tool, args, input) =>
  execFileSync(llvm(tool), args, { input, encoding: 'utf8', maxBuffer: 2 ** 28, stdio: 'pipe' });

function ourFunctions() {
  const table = readFileSync(new URL('../src/target/library.rs', import.meta.url), 'utf8');
  return [...new Set(Array.from(table.matchAll(/\("(\w+)", [A-Z]\w+\)/g), ([, name]) => name))];
}

/** A `{ name, type, symbol }` for each type on which libclc has each function. */
function overloads(names) {
  const symbols = run('llvm-nm', ['--defined-only', '--just-symbol-name', judge('libclc')]);
  return names.flatMap((name) =>
    Object.entries(TYPES).flatMap(([type, code]) => {
      const parameters = GEOMETRY.test(name) ? `Dv3_${code}(S_)?` : `${code}(P?(${code}|i))*`;
      const found = symbols.match(new RegExp(`^_Z${name.length}${name}${parameters}$`, 'm'));
      return found ? [{ name, type, symbol: found[0] }] : [];
    }),
  );
}

/** A function `name_type` for each case, which calls its symbol with libclc's signature. */
function wrappers(cases) {
  const wanted = cases.map(({ symbol }) => `-func=${symbol}`);
  const definitions = run('llvm-extract', ['-S', ...wanted, judge('libclc'), '-o', '-']);
  const TYPE = /<3 x \w+>|\b(?:half|float|double|i32|ptr)\b/g;
  const wrapper = ({ name, type, symbol }) => {
    const header = definitions.match(new RegExp(`^define (.*)@${symbol}\\((.*%\\w+)\\)`, 'm'));
    const [returned, parameters] = [header[1].match(TYPE).at(-1), header[2].match(TYPE)];
    const operands = parameters.map((parameter, index) => `${parameter} %x${index}`);
    const call = `${returned} @${symbol}(${operands})`;
    return `declare ${call}\ndefine ${returned} @${name}_${type}(${operands}) {
      %r = call ${call}\n ret ${returned} %r\n}\n`;
  };
  return `target triple = "amdgcn-amd-amdhsa"\n${cases.map(wrapper).join('')}`;
}

/** Each wrapper's instructions, less waits and the return. */
function count(code) {
  const passes = ['-passes=default<O2>', '-inline-threshold=100000'];
  const optimized = run('opt', ['-S', '-mcpu=gfx1030', ...passes], code);
  const assembly = run('llc', ['-mcpu=gfx1030'], optimized);
  const counts = {};
  for (const [, name, body] of assembly.matchAll(/^(\w+):(.*?)^\.Lfunc_end/gms)) {
    if (/s_swappc|s_setpc_b64 (?!s\[30:31\])/.test(body)) {
      throw new Error(`${name} has a call that was not inlined`);
    }
    counts[name] = body.match(/^\t(?!s_waitcnt|s_setpc|s_clause|s_nop)[a-z]+_/gm).length;
  }
  return counts;
}

if (!judge('libclc') || !llvm('llc')) {
  console.error("This needs LLVM 22 and Debian's libclc-22, which `npm test` installs.");
  process.exit(1);
}

const cases = overloads(process.argv.length > 2 ? process.argv.slice(2) : ourFunctions());
const calls = wrappers(cases);
const lowered = ['precise', 'fast'].map((accuracy) => lower(calls, { accuracy }).code);
const linking = ['-S', '--only-needed', '--internalize', '-', judge('libclc')];
const [precise, fast, libclc] = [...lowered, run('llvm-link', linking, calls)].map(count);
// A freeze is the condition of a branch.
const reducing = lower(wrappers(overloads(REDUCING))).code;
const usual = count(reducing.replaceAll('freeze i1', 'and i1 false,'));

const row = (cells) => console.log(`| ${cells.join(' | ')} |`);

function cells(key) {
  if (!(key in libclc)) return ['', '', ''];
  const whole = usual[key] < precise[key] ? `${precise[key]} (${usual[key]})` : precise[key];
  return [whole, fast[key], libclc[key]];
}

function printTable(types) {
  const headings = types.flatMap((type) => [`${type}: precise`, 'fast', 'libclc']);
  row(['Function', ...headings]);
  row(['---', ...headings.map(() => '---:')]);
  for (const name of new Set(cases.filter((it) => types.includes(it.type)).map((it) => it.name))) {
    row([name, ...types.flatMap((type) => cells(`${name}_${type}`))]);
  }
  console.log();
}

printTable(Object.keys(FLOATS));
printTable(['int']);

const VERDICTS = { shorter: -1, 'as long': 0, longer: 1 };
for (const [verdict, sign] of Object.entries(VERDICTS)) {
  const keys = cases.map(({ name, type }) => `${name}_${type}`);
  const found = keys.filter((key) => Math.sign(precise[key] - libclc[key]) === sign);
  const list = sign < 0 ? '' : `: ${found.join(', ')}`;
  console.error(`precise is ${verdict} for ${found.length} of ${keys.length}${list}`);
}
