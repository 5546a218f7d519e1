// Seeded functions in which a chain of mins stands after, before and between hazardous steps.
import { random, times } from '../judge/native/inputs.js';
import { TRIPLE } from './amdgcn.js';
import { STEPS } from './hazard-steps.js';

const VECTORS = times(6, (index) => `%v${index}`);
const SCALARS = times(3, (index) => `%s${index}`);
const PARAMETERS = [
  '<4 x i32> inreg %buffer',
  'ptr addrspace(4) inreg %memory4',
  ...SCALARS.map((it) => `i32 inreg ${it}`),
  'ptr addrspace(1) %memory1',
  'ptr addrspace(3) %memory3',
  ...VECTORS.map((it) => `i32 ${it}`),
].join(', ');

/** The inner and the outer operation, and their operands after the first. */
const PAIRS = [
  ['i32', 'smin', 'smin', '$v', '$v'],
  ['i32', 'umax', 'umax', '$v', '$s'],
  ['i32', 'smax', 'smax', '$s', '$s'],
  ['i32', 'smax', 'umin', '0', '63'],
  ['float', 'minnum', 'minnum', '$v', '$v'],
  ['float', 'maxnum', 'maxnum', '$v', '$v'],
  ['float', 'maxnum', 'maxnum', '$s', '7.0'],
  ['float', 'minimumnum', 'minimumnum', '$v', '$v'],
  ['float', 'maxnum', 'minnum', '2.0', '4.0'],
];
const FOLDS = [
  ...PAIRS.map(([t, inner, outer, b, c]) => [
    `call ${t} @llvm.${inner}(${t} $x, ${t} ${b})`,
    `call ${t} @llvm.${outer}(${t} %0, ${t} ${c})`,
  ]),
  [
    ...['$x', '$v', '$v'].map((it) => `trunc i32 ${it} to i16`),
    'call i16 @llvm.smin(i16 %0, i16 %1)',
    'call i16 @llvm.smin(i16 %3, i16 %2)',
    'sitofp i16 %4 to float',
  ],
];

const givesNothing = (line) => /^(store|call void)/.test(line);
const givesFloat = (line) => /^(f|sitofp|(call( \w+)?|extractelement <\d x) float)/.test(line);
const givesScalar = (line) => /read(first)?lane|getreg|s\.buffer|addrspace\(4\)|^mul/.test(line);

/** Writes one function's body. Every value that it passes about is an i32. */
class Body {
  lines = [];
  block = '%entry';
  vectors = [...VECTORS];
  scalars = [...SCALARS];
  /** Results that nothing else may use, and that must not be dropped. */
  spare = [];

  constructor(rng, steps) {
    this.rng = rng;
    this.steps = steps;
  }

  pick = (list) => list[this.rng.whole(0, list.length - 1)];
  /** Hazards are between near neighbours, so the newest is the likeliest. */
  recent = (list) => (this.rng.whole(0, 2) === 0 ? list.at(-1) : this.pick(list));

  emit(line) {
    const name = `%t${this.lines.length}`;
    this.lines.push(`  ${givesNothing(line) ? '' : `${name} = `}${line}`);
    return name;
  }

  enter(label) {
    this.lines.push(`${label.slice(1)}:`);
    this.block = label;
  }

  /** Gives the run's result, or `x` if it has none. */
  run(lines, x) {
    const names = [];
    const used = [x];
    // llc drops a min of a value with itself.
    const another = (list) => {
      const fresh = list.filter((it) => !used.includes(it));
      used.push(this.recent(fresh.length > 0 ? fresh : list));
      return used.at(-1);
    };
    const operand = (_, kind) =>
      kind === 'x' ? x : another(kind === 's' ? this.scalars : this.vectors);
    for (const line of lines) {
      const text = line
        .replace(/%(\d+)/g, (_, index) => names[index])
        .replace(/(?<=float (?:\$x, )?)\$(\w)/g, (...found) =>
          this.emit(`bitcast i32 ${operand(...found)} to float`),
        )
        .replace(/\$(\w)/g, operand);
      names.push(this.emit(text.replace('@.', '@llvm.amdgcn.')));
    }
    const [line, name] = [lines.at(-1), names.at(-1)];
    if (givesNothing(line)) return x;
    const result = givesFloat(line) ? this.emit(`bitcast float ${name} to i32`) : name;
    (givesScalar(line) ? this.scalars : this.vectors).push(result);
    if (!lines.join().includes('$x')) this.spare.push(x);
    return result;
  }

  step = (x) => this.run(this.pick(this.steps), x);
  fold = (x) => this.run(this.pick(FOLDS), x);

  /** What `inside` makes in blocks of its own is out of reach after them. */
  scoped(inside) {
    const outer = [this.vectors, this.scalars, this.spare];
    [this.vectors, this.scalars, this.spare] = [[...outer[0]], [...outer[1]], []];
    const result = this.merged(inside());
    [this.vectors, this.scalars, this.spare] = outer;
    return result;
  }

  merged(x) {
    return this.spare.reduce((sum, it) => this.emit(`xor i32 ${sum}, ${it}`), x);
  }

  branch(x, inside) {
    const [from, then, end] = [this.block, `%then${this.lines.length}`, `%end${this.lines.length}`];
    const tested = this.pick(this.rng.whole(0, 3) === 0 ? SCALARS : VECTORS);
    this.lines.push(
      `  br i1 ${this.emit(`icmp ult i32 ${tested}, 9`)}, label ${then}, label ${end}`,
    );
    this.enter(then);
    const result = this.scoped(() => inside(x));
    this.lines.push(`  br label ${end}`);
    this.enter(end);
    return this.emit(`phi i32 [ ${result}, ${then} ], [ ${x}, ${from} ]`);
  }

  /** Its counter overwrites a scalar register. */
  loop(x, inside) {
    const [from, head, end] = [this.block, `%loop${this.lines.length}`, `%end${this.lines.length}`];
    this.lines.push(`  br label ${head}`);
    this.enter(head);
    const count = this.emit(
      `phi i32 [ ${this.recent(this.scalars)}, ${from} ], [ ${head}.count, ${head} ]`,
    );
    const value = this.emit(`phi i32 [ ${x}, ${from} ], [ ${head}.value, ${head} ]`);
    const result = this.scoped(() => inside(value));
    this.lines.push(
      `  ${head}.value = freeze i32 ${result}`,
      `  ${head}.count = mul i32 ${count}, ${count}`,
    );
    const again = this.emit(`icmp slt i32 ${head}.count, %s0`);
    this.lines.push(`  br i1 ${again}, label ${head}, label ${end}`);
    this.enter(end);
    return result;
  }

  /** Does `action` in line, or in a branch or a loop. */
  somewhere(x, action) {
    const place = this.rng.whole(0, 5);
    if (place === 0) return this.branch(x, action);
    return place === 1 ? this.loop(x, action) : action(x);
  }

  /** A step that the fold's operands and result have no part in. */
  aside() {
    if (this.rng.sign() > 0) this.spare.push(this.step(this.pick(this.vectors)));
  }

  /** A producer, the fold, and a user. */
  episode(x) {
    const made = this.somewhere(x, this.step);
    this.aside();
    const folded = this.somewhere(made, this.fold);
    this.aside();
    return this.somewhere(folded, this.step);
  }
}

function generateFunction(index, cpu, rng) {
  const hasChoice = /^gfx1(?!25)/.test(cpu);
  const lanes = /^gfx125/.test(cpu) || (hasChoice && rng.sign() > 0) ? 32 : 64;
  const available = Object.values(STEPS).filter(([on]) => on.test(`${cpu} ${lanes}`));
  const steps = available.map(([, ...lines]) => lines);
  const body = new Body(rng, steps);
  // Each step takes its turn directly between two folds. The rest is chance.
  const first = body.fold(body.run(steps[index % steps.length], body.fold(VECTORS[0])));
  const last = body.episode(body.episode(first));
  const result = body.emit(`bitcast i32 ${body.merged(last)} to float`);
  const convention = rng.sign() > 0 ? 'amdgpu_ps' : '';
  return `define ${convention} float @f${index}(${PARAMETERS}) "target-features"="+wavefrontsize${lanes}" {
entry:
${body.lines.join('\n')}
  ret float ${result}
}
`;
}

/** `cpu` is a name that begins with `gfx`. */
export function generateHazards(cpu, count, seed) {
  const rng = random(seed);
  return TRIPLE + times(count, (index) => generateFunction(index, cpu, rng)).join('');
}
