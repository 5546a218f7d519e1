import * as core from 'lowerkit';

export async function loadCore() {
  await core.init();
  return core;
}

/**
 * The engine for a format. WGSL's is fetched only now.
 * @param {import('../state.js').Format} format
 * @returns {Promise<Pick<typeof core, 'lower' | 'verify'>>}
 */
export async function loadFor(format) {
  if (format !== 'wgsl') return loadCore();
  const wgsl = await import('lowerkit/wgsl');
  await wgsl.init();
  // Its types allow fewer options, but a link may hold any, and the engine checks them.
  return /** @type {any} */ (wgsl);
}
