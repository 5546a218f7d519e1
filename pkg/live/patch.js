// Replaces a method of one object or of a prototype, beside other tools that do the same.
import { sharedMap } from './shared.js';

/** @typedef {(...args: any[]) => any} Method */

/**
 * What each method of ours calls.
 * @type {WeakMap<Method, Method>}
 */
const methodsBeneath = sharedMap('methodsBeneath');

/**
 * What a new method on `target` is to call, so that nobody else's patch is passed by.
 * @param {any} target
 * @param {string} name
 * @returns {Method}
 */
function methodBeneath(target, name) {
  if (Object.hasOwn(target, name)) return methodsBeneath.get(target[name]) ?? target[name];
  // Looked up at each call, since the prototype may be patched later.
  return /** @this {unknown} */ function (...args) {
    return Object.getPrototypeOf(target)[name].apply(this, args);
  };
}

/**
 * Gives `target` a property that hides its prototype's. A new one is not enumerable.
 * @param {object} target
 * @param {string} name
 * @param {unknown} value
 */
export function hideProperty(target, name, value) {
  Object.defineProperty(target, name, { value, writable: true, configurable: true });
}

/**
 * It takes the place of an earlier patch of ours, unless another tool's lies over that.
 * @param {object} target An object, or a class's prototype.
 * @param {string} name
 * @param {(next: Method, self: any, ...args: any[]) => unknown} replacement `next` is bound to `self`.
 */
export function patchMethod(target, name, replacement) {
  const beneath = methodBeneath(target, name);
  const isPrototype = Object.hasOwn(target, 'constructor');
  /** @type {(this: unknown, ...args: any[]) => unknown} */
  const ours = function (...args) {
    const self = isPrototype ? this : target;
    return replacement(beneath.bind(self), self, ...args);
  };
  methodsBeneath.set(ours, beneath);
  hideProperty(target, name, ours);
}
