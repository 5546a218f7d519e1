// The examples' menu, and the options under the editors.
import { byId, control, fill, html, offer } from './dom.js';
import { EXAMPLES, exampleIn } from './examples.js';
import { ownTarget, targetOf } from './state.js';

/** @import { State } from './state.js' */

const TARGETS = {
  llvm: ['dxil', 'amdgcn', 'nvptx', 'vulkan', 'webgpu', 'generic'],
  wgsl: ['webgpu', 'vulkan', 'generic'],
  glsl: ['webgl', 'generic'],
  spirv: ['vulkan', 'webgpu', 'generic'],
};
const GROUPS = {
  wgsl: 'WGSL and GLSL',
  glsl: 'WGSL and GLSL',
  llvm: 'LLVM IR and SPIR-V',
  spirv: 'LLVM IR and SPIR-V',
};
const SHADER_MODELS = Array.from({ length: 11 }, (_, minor) => [`6.${minor}`]);

/** Suggestions only: the engine knows more. */
const CPUS = new Map([
  ['amdgcn', ['gfx803', 'gfx900', 'gfx90a', 'gfx942', 'gfx1030', 'gfx1100', 'gfx1200']],
  ['nvptx', ['sm_50', 'sm_70', 'sm_80', 'sm_90']],
]);

const ACCURACY_HINTS = {
  precise: 'Every call gives the right answer.',
  fast: 'Cheaper, and never grossly wrong.',
  upstream: 'As compilers do today, faults and all.',
};

const accuracies = () => [...byId('accuracy').querySelectorAll('input')];

/**
 * @param {(change: Partial<State>) => void} change
 * @param {(state: State) => void} open
 */
export function connectControls(change, open) {
  /** @type {(id: string, read: (control: HTMLInputElement) => Partial<State>) => void} */
  const connect = (id, read) => {
    control(id).onchange = () => change(read(control(id)));
  };
  connect('target', ({ value }) => ({ target: value, shaderModel: '', cpu: '', features: [] }));
  connect('shader-model', ({ value }) => ({ shaderModel: value }));
  connect('cpu', ({ value }) => ({ cpu: value.trim() }));
  connect('trinary', ({ checked }) => ({ features: checked ? ['trinary-minmax'] : [] }));
  for (const radio of accuracies()) {
    radio.onchange = () => change({ accuracy: /** @type {State['accuracy']} */ (radio.value) });
  }
  byId('toolchain').onclick = () => showToolchain(byId('toolchain').ariaExpanded !== 'true');
  const menu = control('example');
  menu.onchange = () => menu.value && open(EXAMPLES[Number(menu.value)].state);
}

/** @param {boolean} isShown */
function showToolchain(isShown) {
  byId('toolchain').ariaExpanded = String(isShown);
  byId('controls').classList.toggle('for-toolchains', isShown);
}

/** A shader author meets the toolchains' options only on asking, or in a link that sets one. */
export function foldControls(/** @type {State} */ state) {
  const { format, target, shaderModel, cpu, features, accuracy } = state;
  const isSet = Boolean(target || shaderModel || cpu || features[0]) || accuracy === 'upstream';
  showToolchain(isSet || format === 'llvm' || format === 'spirv');
}

/** @param {State} state */
export function showControls(state) {
  const found = exampleIn(state);
  const example = found ? EXAMPLES.indexOf(found) : -1;
  const titles = EXAMPLES.map(({ title, state: { format } }, index) => [
    String(index),
    title,
    GROUPS[format],
  ]);
  if (example < 0) titles.unshift(['', 'Your own input']);
  offer(control('example'), titles, example < 0 ? '' : String(example));

  const [own, target] = [ownTarget(state), targetOf(state)];
  const automatic = ['', own ? `auto (${own})` : 'auto'];
  offer(control('target'), [automatic, ...TARGETS[state.format].map((it) => [it])], state.target);
  offer(control('shader-model'), [['', 'auto'], ...SHADER_MODELS], state.shaderModel);
  if (document.activeElement !== control('cpu')) control('cpu').value = state.cpu;
  fill(byId('cpus'), ...(CPUS.get(target) ?? []).map((value) => html('option', { value })));
  control('trinary').checked = state.features.length > 0;
  // A control that holds something stays, so that it can be cleared.
  byId('shader-model-field').hidden = target !== 'dxil' && !state.shaderModel;
  byId('cpu-field').hidden = !CPUS.has(target) && !state.cpu;
  const mayHaveTrinary = state.format === 'spirv' && target === 'vulkan';
  byId('trinary-field').hidden = !mayHaveTrinary && state.features.length === 0;
  for (const radio of accuracies()) radio.checked = radio.value === state.accuracy;

  byId('accuracy-hint').textContent = ACCURACY_HINTS[state.accuracy];

  control('format').value = state.format;
  byId('filename').textContent = state.name;
}
