// Seeded programs that reach their variables in every way: by bytes, across fields, and in copies.
// Their metadata is true, so an optimizer finds any that a lowering makes false.

const SIZES = { i8: 1, i16: 2, half: 2, i32: 4, float: 4, i64: 8, double: 8 };
const roundUp = (size, alignment) => Math.ceil(size / alignment) * alignment;

function randomType(pick, depth) {
  if (depth === 0) {
    const text = pick(['i8', 'i8', 'i32', ...Object.keys(SIZES)]);
    const number = () => pick([3, -7, 100]) + (text[0] === 'i' ? '' : '.5');
    return { text, size: SIZES[text], alignment: SIZES[text], constant: number };
  }
  const inner = () => randomType(pick, pick([0, depth - 1]));
  const spell = (members) => members.map((it) => `${it.text} ${it.constant()}`).join(', ');
  if (pick([true, false])) {
    const [length, member] = [pick([2, 3, 5]), inner()];
    const constant = () =>
      member.text === 'i8'
        ? `c"${['\\FF', 'a', '\\\\', '\\00', '\\22'].slice(0, length).join('')}"`
        : pick([`[${spell(Array(length).fill(member))}]`, 'zeroinitializer']);
    const text = `[${length} x ${member.text}]`;
    return { ...member, text, size: length * member.size, constant, length, member };
  }
  const [members, isPacked] = [[inner(), inner(), inner()], pick([true, false, false])];
  const aligned = members.map((it) => (isPacked ? 1 : it.alignment));
  const end = members.reduce((end, it, i) => roundUp(end, aligned[i]) + it.size, 0);
  const wrap = (text) => (isPacked ? `<{ ${text} }>` : `{ ${text} }`);
  const [text, alignment] = [wrap(members.map((it) => it.text).join(', ')), Math.max(...aligned)];
  return { text, size: roundUp(end, alignment), alignment, constant: () => wrap(spell(members)) };
}

/** `i64 @f<id>(i32 %n)` and its global. The result is a hash of all that it loaded. */
function randomFunction(id, pick) {
  const lines = [];
  const emit = (text) => `%v${lines.push(`%v${lines.length} = ${text}`) - 1}`;
  const upTo = (most) => pick(Array.from({ length: most + 1 }, (_, i) => i));
  const [a, b, global] = ['%a', '%b', `@g${id}`].map((name) => ({
    name,
    ...randomType(pick, pick([0, 1, 1, 2, 2])),
  }));
  let hash = emit('zext i32 %n to i64');
  const mix = (bits) => {
    hash = emit(`add i64 ${emit(`mul i64 ${hash}, 6364136223846793005`)}, ${bits}`);
  };
  const below = (count) => emit(`urem i32 ${emit(`lshr i32 %n, ${upTo(9)}`)}, ${count}`);

  /** A pointer with room for `size` bytes. */
  function pointer({ name, text, size: whole, length, member }, size) {
    const way = pick(['constant', 'constant', 'bytes', 'scaled', 'element', 'chain']);
    if (way === 'chain') {
      // Out and back again, for longer than the lowering follows at once.
      const out = pick([1, 4, below(4)]);
      const back = emit(`sub i32 0, ${out}`);
      let at = emit(`getelementptr i8, ptr ${name}, i32 ${upTo(whole - size)}`);
      for (let trips = upTo(40); trips > 0; trips--)
        for (const step of [out, typeof out === 'number' ? -out : back])
          at = emit(`getelementptr i8, ptr ${at}, i32 ${step}`);
      return at;
    }
    if (way === 'bytes')
      return emit(`getelementptr i8, ptr ${name}, i32 ${below(whole - size + 1)}`);
    if (way === 'scaled') {
      const offset = emit(`shl nsw i32 ${below(((whole - size) >> 2) + 1)}, 2`);
      return emit(`getelementptr inbounds i8, ptr ${name}, i32 ${offset}`);
    }
    if (way === 'element' && member?.size >= size) {
      const next = emit(`add i32 ${below(length)}, 1`);
      const past = emit(`getelementptr inbounds ${text}, ptr ${name}, i32 0, i32 ${next}`);
      return emit(
        `getelementptr inbounds i8, ptr ${past}, i32 ${upTo(member.size - size) - member.size}`,
      );
    }
    const operands = `i8, ptr ${name}, i32 ${pick([0, upTo(whole - size), upTo(whole - size) & -4])}`;
    return name[0] === '@' ? `getelementptr (${operands})` : emit(`getelementptr ${operands}`);
  }

  // A variable's tag is true of every access to it. A byte's range is stated where it is known.
  const tag = (variable) => `!tbaa !${[a, b, global].indexOf(variable)}, !dx.unknown !{}`;
  function access(variable, isStore) {
    const types = Object.entries({ ...SIZES, i24: 3, i48: 6, '<2 x i16>': 4, '<2 x float>': 8 });
    const [type, size] = pick(types.filter((it) => it[1] <= variable.size));
    const [at, int] = [pointer(variable, size), `i${8 * size}`];
    if (isStore) {
      // Never a NaN, whose bits a float may not keep.
      let value = emit(`and i64 ${hash}, ${(2n ** BigInt(8 * size - 2) - 1n) & ~(1n << 30n)}`);
      if (size < 8) value = emit(`trunc i64 ${value} to ${int}`);
      value = emit(`bitcast ${int} ${value} to ${type}`);
      lines.push(`store ${type} ${value}, ptr ${at}, align 1, ${tag(variable)}`);
      if (pick([true, false])) return;
    }
    const range = isStore && type === 'i8' ? ', !range !{i8 0, i8 64}' : '';
    const loaded = isStore ? type : int;
    const value = emit(
      `load ${loaded}, ptr ${at}, align 1, !noundef !{}${range}, ${tag(variable)}`,
    );
    const bits = emit(`bitcast ${loaded} ${value} to ${int}`);
    mix(size < 8 ? emit(`zext ${int} ${bits} to i64`) : bits);
  }

  const fill = (to, size) => {
    const byte = pick([-91, emit(`trunc i64 ${hash} to i8`)]);
    lines.push(`call void @llvm.memset.p0.i32(ptr ${to}, i8 ${byte}, i32 ${size}, i1 false)`);
  };
  function copy(to, from) {
    const most = Math.min(to.size, from.size);
    const size = pick([most, upTo(most)]);
    const ends = `ptr ${pointer(to, size)}, ptr ${pointer(from, size)}`;
    const name = to === from ? 'memmove' : 'memcpy';
    lines.push(`call void @llvm.${name}.p0.p0.i32(${ends}, i32 ${size}, i1 false)`);
  }

  const any = () => pick([a, b, global]);
  for (const it of [a, b]) fill(it.name, it.size);
  for (let step = upTo(5); step >= 0; step--) {
    const [variable, size] = [any(), upTo(1)];
    pick([
      () => access(variable, true),
      () => access(variable, true),
      () => copy(variable, any()),
      () => fill(pointer(variable, size), size),
    ])();
    access(pick([variable, any()]), false);
  }
  return `${global.name} = internal global ${global.text} ${global.constant()}${pick(['', ', align 1'])}
    define i64 @f${id}(i32 %n) {
      %a = alloca ${a.text}
      %b = alloca ${b.text}, align 1
      ${lines.join('\n')}
      ret i64 ${hash}
    }\n`;
}

export function memoryModule(count, pick) {
  const functions = Array.from({ length: count }, (_, id) => randomFunction(id, pick));
  const tags = [0, 1, 2].map(
    (i) => `!${i} = !{!${i + 3}, !${i + 3}, i64 0}\n!${i + 3} = !{!"t${i}", !6, i64 0}\n`,
  );
  return `${functions.join('')}${tags.join('')}!6 = !{!"root"}\n`;
}
