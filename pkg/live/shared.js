// What every copy of lowerkit in a page must agree on. `lowerkit/auto` is often a copy of its own.

/**
 * The one map of that name in this page or worker.
 * @param {string} name
 * @returns {WeakMap<object, any>}
 */
export function sharedMap(name) {
  const [key, scope] = [Symbol.for(`lowerkit.${name}`), /** @type {any} */ (globalThis)];
  if (!scope[key]) Reflect.defineProperty(scope, key, { value: new WeakMap() });
  // A frozen global object takes no property.
  return scope[key] ?? new WeakMap();
}
