// What the API promises under every loader. Each case takes the loaded package.
// It runs in pages and workers too, so it brings its own assertions.
import { ANGLE, ASSORTED, DXIL_ANGLE, DXIL_TRIPLE, MISSPELT } from './samples.js';

function equal(actual, expected) {
  const [got, wanted] = [JSON.stringify(actual), JSON.stringify(expected)];
  if (got !== wanted) throw new Error(`expected ${wanted}, got ${got}`);
}

function matches(text, pattern, wanted = true) {
  if (pattern.test(text) !== wanted) {
    throw new Error(`expected ${wanted ? '' : 'no '}${pattern} in: ${text}`);
  }
}

function thrownBy(call) {
  try {
    call();
  } catch (error) {
    return error;
  }
  throw new Error('expected a throw');
}

const utf8 = (text) => new TextEncoder().encode(text);
const ATAN2_CALL = /call .*@llvm\.atan2/;

export const cases = {
  'verifies, with curves as typed arrays'({ verify }) {
    const fractions = [];
    const onProgress = (fraction) => fractions.push(fraction);
    const { ok, rules, functions } = verify(DXIL_ANGLE, { samples: 200_000, onProgress });
    const [{ rule, status, samples, rounded, curve }] = rules;
    equal([ok, rule, status, functions[0].status], [true, 'atan2.precise', 'passed', 'differs']);
    equal([samples > 200_000, rounded.worst.ulp < 2, rounded.wrongNaNs.count], [true, true, 0]);
    equal([curve.rounded instanceof Float64Array, curve.rounded.length], [true, 48 * 48]);
    equal([fractions.length, fractions.every((it) => it > 0 && it <= 1)], [3, true]);
    equal(verify(DXIL_ANGLE, { accuracy: 'upstream' }).ok, false);
    matches(thrownBy(() => verify(DXIL_ANGLE, { sample: 1 })).message, /did you mean 'samples'/);
    matches(thrownBy(() => verify(DXIL_ANGLE, { seed: -1 })).message, /a whole number/);
  },

  'evaluates with numbers, bigints and arrays'({ evaluate }) {
    equal(evaluate(ANGLE, 'angle', [0, -1]), Math.fround(Math.PI));
    equal(Object.is(evaluate(ANGLE, 'angle', [-0, 1]), -0), true);
    const pick = `define <2 x i64> @pick(i1 %c, <2 x i64> %a) {
      %r = select i1 %c, <2 x i64> %a, <2 x i64> zeroinitializer
      ret <2 x i64> %r
    }`;
    const picked = evaluate(pick, 'pick', [true, [2n ** 64n - 1n, 5]]);
    equal([picked[0] === -1n, picked[1] === 5n], [true, true]);
    equal(thrownBy(() => evaluate(ANGLE, 'angle', [1, '2'])).code, 'invalid-argument');
  },

  'lowers for the target that the triple names'({ lower }) {
    const { code, warnings } = lower(DXIL_ANGLE);
    matches(code, ATAN2_CALL, false);
    matches(code, /@dx\.op\./);
    matches(code, /^; θ = ∠\(x, y\) 🧭$/m);
    equal(warnings, []);
  },

  'returns the input when there is nothing to lower'({ lower }) {
    const { code, rewrites } = lower(ANGLE, { target: 'generic' });
    equal([code, rewrites], [ANGLE, []]);
    equal(lower(DXIL_ANGLE, { passes: [] }).code, DXIL_ANGLE);
    equal(lower('', { target: 'dxil' }).code, '');
  },

  'takes bytes, and a view of part of a buffer'({ lower }) {
    const { code } = lower(DXIL_ANGLE);
    equal(lower(utf8(DXIL_ANGLE)).code, code);
    equal(lower(utf8(`!!${DXIL_ANGLE}!!`).subarray(2, -2)).code, code);
  },

  'passes each option on'({ lower }) {
    const dxil = (options) => lower(ANGLE, { target: 'dxil', ...options }).code;
    const modes = ['precise', 'fast', 'upstream'].map((accuracy) => dxil({ accuracy }));
    equal(new Set(modes).size, 3);
    equal(dxil({ accuracy: undefined, shaderModel: '6.3', features: [] }), modes[0]);
    equal(dxil({ keep: ['atan2'] }), ANGLE);
    matches(lower(ANGLE, { target: 'generic', expand: ['atan2'] }).code, ATAN2_CALL, false);
    matches(lower(ANGLE, { triple: DXIL_TRIPLE }).code, new RegExp(`triple = "${DXIL_TRIPLE}"`));
    matches(lower(ASSORTED, { passes: ['scalarizer'] }).code, /frem float/);
    matches(lower(ASSORTED, { target: 'amdgcn', cpu: 'gfx1030' }).code, /v_min3_i32/);
  },

  'places each rewrite in the input'({ lower }) {
    const rewrite = lower(DXIL_ANGLE).rewrites.find(({ operation }) => operation === 'atan2');
    equal([rewrite.type, rewrite.function, rewrite.line], ['float', 'angle', 3]);
    const bytes = utf8(DXIL_ANGLE).subarray(rewrite.offset, rewrite.offset + rewrite.length);
    const excerpt = new TextDecoder().decode(bytes);
    matches(excerpt, ATAN2_CALL);
    equal(DXIL_ANGLE.split('\n')[2].slice(rewrite.column - 1), excerpt);
  },

  'works out rewrites once, from the arguments as they were'({ lower }) {
    const expected = lower(ANGLE, { target: 'generic', expand: ['atan2'] }).rewrites;
    const [input, options] = [utf8(ANGLE), { target: 'generic', expand: ['atan2'] }];
    const result = lower(input, options);
    input.fill(0);
    options.expand.pop();
    options.target = 'none';
    equal(result.rewrites, expected);
    const firstRead = result.rewrites;
    equal(result.rewrites === firstRead, true);
    equal(Object.keys(result).sort(), ['code', 'rewrites', 'warnings']);
  },

  'throws a LowerError with a place and a frame, and works afterwards'({ lower, LowerError }) {
    const { code } = lower(DXIL_ANGLE);
    const error = thrownBy(() => lower(MISSPELT, { target: 'dxil', filename: 'sum.ll' }));
    equal([error instanceof LowerError, error instanceof Error], [true, true]);
    equal([error.name, error.code, error.filename], ['LowerError', 'syntax', 'sum.ll']);
    equal([error.line, error.column, error.offset], [2, 10, MISSPELT.indexOf('fsum')]);
    matches(error.message, /^sum\.ll:2:10: [^\n]+$/);
    matches(error.frame, /%sum = fsum float %a, %a\n.*\^/);
    equal(lower(DXIL_ANGLE).code, code);
  },

  'hints at the option or value that was meant'({ lower }) {
    for (const [options, hint] of [
      [{ acuracy: 'fast' }, /accuracy/],
      [{ target: 'dxill' }, /dxil\b/],
      [{ expand: ['fren'] }, /frem/],
      [{ passes: ['scalariser'] }, /scalarizer/],
    ]) {
      const error = thrownBy(() => lower(DXIL_ANGLE, options));
      equal(error.code, 'invalid-option');
      matches(error.message, hint);
    }
  },

  'refuses options of the wrong type'({ lower }) {
    for (const options of ['dxil', 7, { expand: 'atan2' }, { target: 1 }, { keep: [null] }]) {
      equal(
        [options, thrownBy(() => lower(DXIL_ANGLE, options)).code],
        [options, 'invalid-option'],
      );
    }
  },

  'lists the targets when there is none'({ lower }) {
    const error = thrownBy(() => lower(ANGLE));
    equal(error.code, 'no-target');
    matches(error.message, /dxil.*amdgcn/);
  },

  'refuses input that is not text'({ lower }) {
    const bitcode = Uint8Array.of(0x42, 0x43, 0xc0, 0xde, 0x35, 0x14, 0, 0);
    for (const input of [undefined, null, 7, {}, [59], Uint8Array.of(59, 0xff), bitcode]) {
      const { code } = thrownBy(() => lower(input, { target: 'dxil' }));
      equal([input, code], [input, 'invalid-input']);
    }
  },

  'lists rules with their bounds and costs'({ rules, LowerError }) {
    const isAtan2 = ({ operation, type }) => operation === 'atan2' && type === 'float';
    const rule = rules({ target: 'dxil', accuracy: 'precise' }).find(isAtan2);
    equal([rule.accuracy, typeof rule.rule, rule.cost > 0], ['precise', 'string', true]);
    matches(rule.bound, /ULP/);
    equal(rules({ target: 'generic' }).some(isAtan2), false);
    equal(thrownBy(() => rules({ target: 'dxill' })) instanceof LowerError, true);
  },

  async 'is not disturbed by another init'({ init, lower }) {
    const { code } = lower(DXIL_ANGLE);
    equal(await Promise.all([init(), init('no-such-file.wasm')]), [undefined, undefined]);
    equal(lower(DXIL_ANGLE).code, code);
  },
};

/** Everything that the engine says about the samples, to compare between hosts. */
export function transcript({ lower, rules }) {
  return ['dxil', 'amdgcn', 'nvptx', 'generic'].flatMap((target) =>
    ['precise', 'fast', 'upstream'].map((accuracy) => {
      const options = { target, accuracy, expand: ['atan2', 'frem', 'tanh', 'f64-to-f16'] };
      return { ...lower(ASSORTED, options), rules: rules(options) };
    }),
  );
}
