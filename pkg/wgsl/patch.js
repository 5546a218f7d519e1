// Replaces a method of one WebGPU object, beside other tools that do the same.

/** @typedef {(argument?: any) => any} Method */

/**
 * What each method of ours calls.
 * @type {WeakMap<Method, Method>}
 */
const methodsBeneath = new WeakMap();

/**
 * What a new method on `target` is to call, so that nobody else's patch is passed by.
 * @param {any} target
 * @param {string} name
 * @returns {Method}
 */
function methodBeneath(target, name) {
  if (Object.hasOwn(target, name)) return methodsBeneath.get(target[name]) ?? target[name];
  // Looked up at each call, since the prototype may be patched later.
  return (argument) => Object.getPrototypeOf(target)[name].call(target, argument);
}

/**
 * Gives `target` a property that hides its prototype's, and is not enumerable.
 * @param {object} target
 * @param {string} name
 * @param {unknown} value
 */
export function hideProperty(target, name, value) {
  Object.defineProperty(target, name, { value, writable: true, configurable: true });
}

/**
 * @param {object} target
 * @param {string} name
 * @param {(next: Method, argument: any) => unknown} replacement
 */
export function patchMethod(target, name, replacement) {
  const beneath = methodBeneath(target, name);
  /** @type {Method} */
  const ours = (argument) => replacement(beneath.bind(target), argument);
  methodsBeneath.set(ours, beneath);
  hideProperty(target, name, ours);
}
