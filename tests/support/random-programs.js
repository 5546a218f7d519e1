// Seeded LLVM IR programs with no undefined behaviour: vectors, loops, branches and memory.
// Each function takes an i32 and returns a hash of everything that it computed.

/** A function that picks from a list, by xorshift32. */
export function picker(seed) {
  let state = Math.imul(seed, 0x9e3779b1) | 1;
  return (choices) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return choices[(state >>> 0) % choices.length];
  };
}

const FLOAT_OF = { i16: 'half', i32: 'float', i64: 'double' };
const SMALL = [0, 1, -1, 2, 3, 7, -8, 100, 1000, -32768];

class Program {
  lines = [];
  count = 0;
  block = '%entry';

  constructor(seed) {
    this.pick = picker(seed);
    this.lanes = this.pick([1, 2, 3, 4, 5]);
    this.element = this.pick(['i16', 'i32', 'i64']);
    this.bits = Number(this.element.slice(1));
    [this.int, this.float, this.bool] = [this.element, FLOAT_OF[this.element], 'i1'].map(
      (element) => `<${this.lanes} x ${element}>`,
    );
  }

  emit(text) {
    const name = `%n${this.count++}`;
    this.lines.push(`  ${name} = ${text}`);
    return name;
  }

  label(name) {
    this.lines.push(`${name.slice(1)}:`);
    this.block = name;
  }

  each = (lane) => `<${Array.from({ length: this.lanes }, (_, index) => lane(index)).join(', ')}>`;
  constant = () => this.each(() => `${this.element} ${this.pick(SMALL)}`);
  splat = (number) => `splat (${this.element} ${number})`;

  call(name, type, operands, rest = '') {
    const typed = operands.map((operand) => `${type} ${operand}`).join(', ');
    return this.emit(`call ${type} @llvm.${name}(${typed}${rest})`);
  }

  index() {
    if (this.pick([true, false])) return this.pick([0, 1, 2, 3, 4]) % this.lanes;
    return this.emit(`urem i32 %seed, ${this.lanes}`);
  }

  /** Finite floats, by conversion, and back to integers by their bits. */
  floating(a, b) {
    const { pick, float, int } = this;
    const [x, y] = [a, b].map((value) => {
      const odd = this.emit(
        `or ${int} ${this.emit(`ashr ${int} ${value}, ${this.splat(this.bits - 8)}`)}, ${this.splat(1)}`,
      );
      return this.emit(`sitofp ${int} ${odd} to ${float}`);
    });
    const result = pick([
      () => this.emit(`${pick(['fadd', 'fsub', 'fmul', 'fdiv', 'frem'])} ${float} ${x}, ${y}`),
      () => this.emit(`fneg ${float} ${x}`),
      () => this.call(pick(['minnum', 'maxnum', 'copysign']), float, [x, y]),
      () =>
        this.call(pick(['floor', 'rint', 'fabs']), float, [this.emit(`fdiv ${float} ${x}, ${y}`)]),
    ])();
    return this.emit(`bitcast ${float} ${result} to ${int}`);
  }

  step(values) {
    const { pick, int, bool, element, lanes } = this;
    const [a, b] = [pick(values), pick([pick(values), pick(values), this.constant()])];
    const choose = (test) =>
      this.emit(`select ${bool} ${this.emit(test)}, ${int} ${a}, ${int} ${b}`);
    return pick([
      () => this.emit(`${pick(['add', 'sub', 'mul', 'xor'])} ${int} ${a}, ${b}`),
      () => this.call(pick(['smin', 'smax', 'umin', 'umax', 'usub.sat']), int, [a, b]),
      () => {
        const name = pick(['smin', 'smax', 'umin', 'umax']);
        return this.call(name, int, [this.call(name, int, [a, b]), pick(values)]);
      },
      () => this.call(pick(['fshl', 'fshr']), int, [a, b, pick(values)]),
      () => this.call('abs', int, [a], ', i1 false'),
      () => choose(`icmp ${pick(['slt', 'ugt', 'eq'])} ${int} ${b}, ${pick(values)}`),
      () => {
        const float = this.emit(`bitcast ${int} ${b} to ${this.float}`);
        const mask = pick([1, 3, 27, 96, 144, 264, 504, 516]) ^ pick([0, 0, 2, 60, 960, 1023]);
        return choose(`call ${bool} @llvm.is.fpclass(${this.float} ${float}, i32 ${mask})`);
      },
      () => this.floating(a, b),
      () => {
        const mask = this.each(() => `i32 ${pick([0, 1, 2, 3, 5, 8, 9]) % (2 * lanes)}`);
        return this.emit(`shufflevector ${int} ${a}, ${int} ${b}, <${lanes} x i32> ${mask}`);
      },
      () => {
        const lane = this.emit(`extractelement ${int} ${a}, i32 ${this.index()}`);
        return this.emit(`insertelement ${int} ${b}, ${element} ${lane}, i32 ${this.index()}`);
      },
      () => {
        const old = this.emit(`load ${int}, ptr %cell`);
        this.lines.push(`  store ${int} ${a}, ptr %cell`);
        return old;
      },
      () => this.emit(`call ${int} @same.v${lanes}${element}(${int} ${a})`),
    ])();
  }

  /** Adds steps and control flow. Returns a value that depends on all of them. */
  region(visible, depth) {
    const values = [...visible];
    let hash = values.at(-1);
    for (let left = this.pick([1, 3, 5]); left > 0; left--) {
      const kind = depth > 0 ? this.pick(['step', 'step', 'branch', 'loop']) : 'step';
      values.push(this[kind](values, depth - 1));
      const scaled = this.emit(`mul ${this.int} ${hash}, ${this.splat(31)}`);
      hash = this.emit(`add ${this.int} ${scaled}, ${values.at(-1)}`);
    }
    return hash;
  }

  branch(values, depth) {
    const [from, taken, join] = [this.block, `%then${this.count}`, `%join${this.count}`];
    const test = this.emit(`trunc i32 ${this.emit(`lshr i32 %seed, ${this.count % 8}`)} to i1`);
    this.lines.push(`  br i1 ${test}, label ${taken}, label ${join}`);
    this.label(taken);
    const incoming = `[ ${this.region(values, depth)}, ${this.block} ]`;
    this.lines.push(`  br label ${join}`);
    this.label(join);
    return this.emit(`phi ${this.int} ${incoming}, [ ${this.pick(values)}, ${from} ]`);
  }

  /** Its two vector phis swap on each turn. */
  loop(values, depth) {
    const [from, head] = [this.block, `%loop${this.count++}`];
    const [turn, first, second] = ['turn', 'first', 'second'].map((name) => `${head}.${name}`);
    this.lines.push(`  br label ${head}`);
    this.label(head);
    const phis = this.lines.length;
    const result = this.region([...values, first, second], depth);
    const next = this.emit(`add i32 ${turn}, 1`);
    this.lines.push(
      `  br i1 ${this.emit(`icmp ult i32 ${next}, 3`)}, label ${head}, label ${head}.end`,
    );
    const edges = (start, again) => `[ ${start}, ${from} ], [ ${again}, ${this.block} ]`;
    this.lines.splice(
      phis,
      0,
      `  ${first} = phi ${this.int} ${edges(this.pick(values), result)}`,
      `  ${turn} = phi i32 ${edges(0, next)}`,
      `  ${second} = phi ${this.int} ${edges(this.constant(), first)}`,
    );
    this.label(`${head}.end`);
    return result;
  }

  define(name) {
    const { int, element, lanes, bits } = this;
    this.lines.push(`define i64 @${name}(i32 %seed) {`, 'entry:', `  %cell = alloca ${int}`);
    this.lines.push(`  store ${int} ${this.constant()}, ptr %cell`);
    const wide = this.emit(`mul i64 ${this.emit('zext i32 %seed to i64')}, -7046029254386353131`);
    const scalar = bits === 64 ? wide : this.emit(`trunc i64 ${wide} to ${element}`);
    const start = this.emit(`insertelement ${int} ${this.constant()}, ${element} ${scalar}, i32 0`);
    const result = this.region([start, this.emit(`mul ${int} ${start}, ${this.constant()}`)], 2);
    let hash = '0';
    for (let lane = 0; lane < lanes; lane++) {
      const value = this.emit(`extractelement ${int} ${result}, i32 ${lane}`);
      const widened = bits === 64 ? value : this.emit(`zext ${element} ${value} to i64`);
      hash = this.emit(`add i64 ${this.emit(`mul i64 ${hash}, 1000003`)}, ${widened}`);
    }
    return [...this.lines, `  ret i64 ${hash}`, '}', ''].join('\n');
  }
}

/** Functions named `f0`, `f1` and so on. */
export function randomModule(count) {
  const programs = Array.from({ length: count }, (_, seed) => new Program(seed));
  const identities = programs.map(
    ({ int, lanes, element }) =>
      `define ${int} @same.v${lanes}${element}(${int} %v) { ret ${int} %v }`,
  );
  const functions = programs.map((program, index) => program.define(`f${index}`));
  return [...functions, ...new Set(identities), ''].join('\n');
}

/** A `main` that prints what each function returns for each seed, a line each. */
export function driver(count, seeds) {
  const calls = Array.from({ length: count }, (_, index) =>
    seeds.map((seed) => {
      const result = `%r${index}.${seed}`;
      return `  ${result} = call i64 @f${index}(i32 ${seed})
  call i32 (ptr, ...) @printf(ptr @format, i64 ${result})`;
    }),
  );
  return `@format = constant [6 x i8] c"%lld\\0A\\00"
declare i32 @printf(ptr, ...)
define i32 @main() {
${calls.flat().join('\n')}
  ret i32 0
}
`;
}
