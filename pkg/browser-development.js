// The entry for bundlers' dev servers. Before version 8, Vite's moves a dependency's code away
// from its files, and the URL of the wasm breaks; so here the wasm travels inside the code.
import { init as initFrom } from './api.js';
import base64 from './wasm/base64.js';

/** @type {Uint8Array} */
let bytes;

/** @type {typeof initFrom} */
export function init(source) {
  bytes ??= Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  return initFrom(source ?? bytes);
}

export { LowerError, lower, rules } from './api.js';
