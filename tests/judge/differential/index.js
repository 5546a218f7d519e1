// Runs small functions on this CPU before and after lowering, and compares every bit.
//
// A case is { name, type, result, body, reference, rounds }. `body` computes `%r`, of type
// `result`, from `%a`, `%b`, `%c` and `%d` of `type`, and the i64 `%n`. `reference` is run in its
// place where LLVM cannot run the body itself. NaNs all count as one.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { lower } from 'lowerkit';
import { outputOf } from '../../support/command.js';
import { llvm } from '../../support/judges.js';
import { scratch } from '../../support/scratch.js';
import { withStandIns } from './stand-ins.js';

const FLOATS = { half: [16, 10], float: [32, 23], double: [64, 52] };
const DRIVER = fileURLToPath(new URL('driver.c', import.meta.url));

const shape = (type) => FLOATS[type] ?? [Number(type.slice(1)), 0];

/** DXIL cannot load or store these through a parameter, so they travel in whole words. */
const isNarrow = (type) => /^i(?!(1|16|32|64)$)/.test(type);

const load = (name, type, pointer) =>
  isNarrow(type)
    ? `%${name}.word = load i64, ptr ${pointer}\n%${name} = trunc i64 %${name}.word to ${type}`
    : `%${name} = load ${type}, ptr ${pointer}`;

/** Loads four inputs, and stores each field or lane of `%r` in a word of its own. */
function wrap(name, { type, result = type }, body) {
  const word = (base, index) => `%${base}${index} = getelementptr i64, ptr %${base}, i32 ${index}`;
  const loads = [...'abcdn'].map(
    (value, i) => `${word('in', i)}\n${load(value, i < 4 ? type : 'i64', `%in${i}`)}`,
  );
  const [, lanes, element] = result.match(/^<(\d+) x (\w+)>$/) ?? [];
  const parts = lanes ? Array(Number(lanes)).fill(element) : result.match(/\w+/g);
  const stores = parts.map((part, i) => {
    const lines = [word('out', i)];
    let value = lanes || parts.length > 1 ? `%part${i}` : '%r';
    if (lanes) lines.push(`${value} = extractelement ${result} %r, i32 ${i}`);
    else if (parts.length > 1) lines.push(`${value} = extractvalue ${result} %r, ${i}`);
    if (part in FLOATS) {
      lines.push(`%nan${i} = fcmp uno ${part} ${value}, 0.0`);
      lines.push(`%plain${i} = select i1 %nan${i}, ${part} 0x7FF8000000000000, ${part} ${value}`);
      value = `%plain${i}`;
    }
    if (isNarrow(part)) {
      lines.push(`%wide${i} = zext ${part} ${value} to i64`);
      value = `%wide${i}`;
    }
    return [...lines, `store ${isNarrow(part) ? 'i64' : part} ${value}, ptr %out${i}`].join('\n');
  });
  const lines = ['entry:', ...loads, body, ...stores, 'ret void'];
  return `define void @${name}(ptr %in, ptr %out) {\n${lines.join('\n')}\n}\n`;
}

/** Gives the lowered code. `prelude` holds globals, of which each version gets its own. */
export function assertSame(cases, options, prelude = '') {
  const source = cases.map((it, i) => wrap(`lowered${i}`, it, it.body)).join('');
  const original = cases.map((it, i) => wrap(`original${i}`, it, it.reference ?? it.body));
  const { code } = lower(prelude + source, options);
  const rows = cases.map(
    ({ type, rounds = 20_000 }, i) => `{original${i}, lowered${i}, ${shape(type)}, ${rounds}},`,
  );
  const names = cases.map((_, i) => `original${i}, lowered${i}`);
  const folder = scratch({
    'lowered.ll': withStandIns(code),
    'original.ll': `${prelude}${original.join('')}
      declare float @narrow_double(double, i32)
      declare float @round_to_half(double, i32)`,
    'main.c': `#include "${DRIVER}"\nFunction ${names};
      const struct test tests[] = {${rows.join('\n')} {0}};`,
  });
  const files = ['main.c', 'lowered.ll', 'original.ll'];
  outputOf(llvm('clang'), ['-w', '-frounding-math', ...files, '-lm', '-o', 'run'], { cwd: folder });
  const verdicts = outputOf(join(folder, 'run'), []).trimEnd().split('\n');
  const failures = cases.flatMap(({ name, type }, i) =>
    verdicts[i] === 'ok' ? [] : [`${name} on ${type}: ${verdicts[i]}`],
  );
  assert.deepEqual(failures, []);
  return code;
}
