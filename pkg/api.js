// The API that every loader shares. It adapts values; the engine checks them and does the work.

/** @import * as Public from './index.js' */
/** @import * as Engine from './wasm/lowerkit.js' */

export class LowerError extends Error {
  /**
   * @param {ConstructorParameters<typeof Public.LowerError>[0]} failure
   * @param {ErrorOptions} [options]
   */
  constructor({ message, code, ...details }, options) {
    super(message, options);
    this.code = code;
    Object.assign(this, details);
  }
}
LowerError.prototype.name = 'LowerError';

/** @param {Public.Options} [options] */
export function copyOptions(options) {
  const copy = (/** @type {unknown} */ value) => (Array.isArray(value) ? [...value] : value);
  return options && Object.fromEntries(Object.entries(options).map(([k, v]) => [k, copy(v)]));
}

/**
 * @param {[string[], Uint32Array]} table As src/bindings/rewrites.rs lays it out.
 * @returns {any[]}
 */
function asObjects([names, rows]) {
  const rewrites = [];
  for (let at = 0; at < rows.length; at += 15) {
    /** @type {Record<string, unknown>} */
    const rewrite = {
      operation: names[rows[at]],
      sourceName: names[rows[at + 1]],
      type: names[rows[at + 2]],
      rule: names[rows[at + 3]],
      function: names[rows[at + 4]],
      risk: names[rows[at + 12]],
      rank: rows[at + 13],
      added: rows[at + 14],
    };
    if (rows[at + 5] === 0) rewrite.word = rows[at + 6];
    else [rewrite.line, rewrite.column] = [rows[at + 5], rows[at + 6]];
    rewrite.offset = rows[at + 7];
    rewrite.length = rows[at + 8];
    if (rows[at + 10] !== 0) {
      const [file, line, column] = [names[rows[at + 9]], rows[at + 10], rows[at + 11]];
      rewrite.source = column === 0 ? { file, line } : { file, line, column };
    }
    rewrites.push(rewrite);
  }
  return rewrites;
}

/**
 * @param {Public.Rewrite[]} rewrites
 * @param {Uint32Array} rows As `traces` in src/bindings/mod.rs lays them out.
 */
function withTraces(rewrites, rows) {
  let at = 0;
  const span = () => {
    const [offset, end] = [rows[at++], rows[at++]];
    return { offset, length: end - offset };
  };
  return rewrites.map((rewrite) => {
    const [report, length] = [rows[at++], rows[at++]];
    const spans = Array.from({ length }, span);
    return { ...rewrite, report: report === 0 ? undefined : report - 1, spans };
  });
}

/**
 * An `init` whose default source is the wasm file in base64.
 * @param {typeof Public.init} init
 * @param {string} base64
 * @returns {typeof Public.init}
 */
export function withEmbeddedWasm(init, base64) {
  /** @type {Uint8Array} */
  let bytes;
  return (source) => {
    bytes ??= Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
    return init(source ?? bytes);
  };
}

/**
 * @param {Pick<typeof Engine, 'lower' | 'rewrites' | 'traces' | 'verify' | 'evaluateRule' | '__wbg_reset_state'> & {
 *   initSync(options: { module: BufferSource }): unknown,
 *   default(options: { module_or_path: Engine.InitInput }): Promise<unknown>,
 * }} engine The generated bindings of one wasm file.
 * @param {string} wasmExport The name under which the package exports that file.
 */
export function createApi(engine, wasmExport) {
  let ready = false;

  /** @param {BufferSource} bytes */
  function initFromBytes(bytes) {
    engine.initSync({ module: bytes });
    ready = true;
  }

  /** @type {typeof Public.init} */
  async function init(source) {
    try {
      // The generated loader returns at once when loaded, and shares a load that is under way.
      await engine.default({ module_or_path: /** @type {Engine.InitInput} */ (source) });
    } catch (cause) {
      const remedy = `Serve the file that the package exports as '${wasmExport}', and pass its URL to init().`;
      const message = `could not load lowerkit's WebAssembly: ${cause}\n${remedy}`;
      throw new LowerError({ code: 'init-failed', message }, { cause });
    }
    ready = true;
  }

  /**
   * @template T
   * @param {() => T} call
   */
  function callEngine(call) {
    if (!ready) {
      const message = 'lowerkit is not loaded yet: `await init()` first';
      throw new LowerError({ code: 'not-initialized', message });
    }
    try {
      return call();
    } catch (/** @type {any} */ thrown) {
      if (thrown?.constructor === Object) throw new LowerError(thrown);
      // Anything else unwound through the engine, and left its memory in an unknown state.
      engine.__wbg_reset_state();
      const message = `the engine stopped unexpectedly: ${thrown}`;
      throw new LowerError({ code: 'internal', message }, { cause: thrown });
    }
  }

  /**
   * @param {string | Uint8Array} input
   * @param {Public.Options} [options]
   */
  function lower(input, options) {
    /** @type {{ code: any, warnings: Public.Warning[] }} */
    const { code, warnings } = callEngine(() => engine.lower(input, options));
    // Copies, since the caller may change either before reading `rewrites`.
    const savedInput = typeof input === 'string' ? input : new Uint8Array(input);
    const savedOptions = copyOptions(options);
    /** @type {Public.Rewrite[]} */
    let rewrites;
    /** @type {Public.LowerResult['traced']} */
    let traced;
    const explain = () => asObjects(callEngine(() => engine.rewrites(savedInput, savedOptions)));
    const trace = () => callEngine(() => engine.traces(savedInput, savedOptions));
    const result = {
      code,
      warnings,
      get rewrites() {
        rewrites ??= explain();
        return rewrites;
      },
      get traced() {
        // Not from `rewrites`, which the caller may have sorted.
        traced ??= withTraces(explain(), trace());
        return traced;
      },
    };
    // So that copying or printing a result does not pay for it.
    return Object.defineProperty(result, 'traced', { enumerable: false });
  }

  /** @type {typeof Public.verify} */
  const verify = (input, options) => callEngine(() => engine.verify(input, options));

  /** @type {(input: unknown, rule: unknown, inputs: unknown) => Public.Trial[]} */
  const evaluate = (input, rule, inputs) =>
    callEngine(() => engine.evaluateRule(input, rule, inputs));

  return { callEngine, evaluate, init, initFromBytes, lower, verify };
}
