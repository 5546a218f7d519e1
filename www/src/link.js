// A State as a link's fragment. docs/playground.md gives the format; old links must always open.
import { BLANK, EXTENSIONS, MOST_BYTES } from './state.js';

/** @import { State } from './state.js' */

const VERSION = 1;
const DAMAGED = 'This link is damaged. It may have been cut short when it was copied.';

/** Browsers refuse addresses that are much longer. */
const LONGEST = 1_000_000;

const CHOICES = {
  format: Object.keys(EXTENSIONS),
  accuracy: ['precise', 'fast', 'upstream'],
  primitives: ['rounded', 'worstCase'],
};

/** @param {Uint8Array} bytes */
function toBase64(bytes) {
  let binary = '';
  for (let at = 0; at < bytes.length; at += 8192) {
    binary += String.fromCharCode(...bytes.subarray(at, at + 8192));
  }
  return btoa(binary).replaceAll('+', '-').replaceAll('/', '_').replace(/=+$/, '');
}

/** @param {string} text */
function fromBase64(text) {
  const binary = atob(text.replaceAll('-', '+').replaceAll('_', '/'));
  return Uint8Array.from(binary, (character) => character.charCodeAt(0));
}

/** @param {Uint8Array<ArrayBuffer>} bytes */
function inflate(bytes) {
  let size = 0;
  const limit = new TransformStream({
    transform(chunk, controller) {
      size += chunk.length;
      if (size > MOST_BYTES) throw new RangeError('too large');
      controller.enqueue(chunk);
    },
  });
  const inflated = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('deflate'));
  return new Response(inflated.pipeThrough(limit)).text();
}

/** A state as JSON can hold it. */
export function toFields(/** @type {State} */ state) {
  const source = typeof state.source === 'string' ? state.source : toBase64(state.source);
  return { ...state, source };
}

/**
 * @param {State} state
 * @returns {Promise<string | undefined>} Undefined if the state is too large for a link.
 */
export async function toFragment(state) {
  const json = new Blob([JSON.stringify(toFields(state))]);
  if (json.size > MOST_BYTES) return undefined;
  const deflated = json.stream().pipeThrough(new CompressionStream('deflate'));
  const bytes = new Uint8Array(await new Response(deflated).arrayBuffer());
  return (bytes.length * 4) / 3 > LONGEST ? undefined : `#v${VERSION}=${toBase64(bytes)}`;
}

/** @type {(value: unknown, model: unknown) => boolean} */
function isLike(value, model) {
  if (typeof model === 'number') return Number.isInteger(value) && Number(value) >= -1;
  if (!Array.isArray(model)) return typeof value === typeof model;
  return Array.isArray(value) && value.every((it) => typeof it === 'string');
}

/** @param {Record<string, any>} fields */
export function toState(fields) {
  /** @type {Record<string, any>} */
  const state = {};
  for (const [key, model] of Object.entries(BLANK)) {
    state[key] = key === 'source' ? fields.source : (fields[key] ?? model);
    if (!isLike(state[key], model)) throw new TypeError(`wrong ${key}`);
  }
  for (const [key, choices] of Object.entries(CHOICES)) {
    if (!choices.includes(state[key])) throw new TypeError(`wrong ${key}`);
  }
  if (state.format === 'spirv') state.source = fromBase64(state.source);
  return /** @type {State} */ (state);
}

/**
 * Throws an error whose message is for the visitor.
 * @param {string} fragment With its `#`.
 */
export async function fromFragment(fragment) {
  const [, version, payload] = /^#v(\d{1,6})=(.*)$/.exec(fragment) ?? [];
  if (Number(version) > VERSION) {
    throw new Error(`This link is in format ${version}, and needs a newer playground.`);
  }
  if (Number(version) !== VERSION) throw new Error(DAMAGED);
  try {
    return toState(JSON.parse(await inflate(fromBase64(payload))));
  } catch (cause) {
    throw new Error(DAMAGED, { cause });
  }
}
