// Files in, and results out.
import { byId, control } from './dom.js';
import { MOST_BYTES } from './state.js';

/** @import { Format } from './state.js' */

const SPIRV_MAGIC = ['3,2,35,7', '7,35,2,3'];
const BITCODE_MAGIC = ['66,67,192,222', '222,192,23,11'];

/**
 * Throws an error whose message is for the visitor.
 * @param {File} file
 * @returns {Promise<{ name: string, format: Format, source: string | Uint8Array }>}
 */
export async function readFile(file) {
  const { name, size } = file;
  if (size > MOST_BYTES) {
    throw new Error(`${name} is over ${MOST_BYTES / 2 ** 20} MB. Use the lowerkit command for it.`);
  }
  const bytes = new Uint8Array(await file.arrayBuffer());
  const magic = bytes.subarray(0, 4).join();
  if (SPIRV_MAGIC.includes(magic)) return { name, format: 'spirv', source: bytes };
  if (BITCODE_MAGIC.includes(magic)) {
    throw new Error(`${name} is LLVM bitcode. Turn it into text with llvm-dis first.`);
  }
  try {
    const source = new TextDecoder('utf-8', { fatal: true }).decode(bytes);
    const isWgsl = /\.wgsl$/i.test(name) || (!/\.ll$/i.test(name) && /\bfn\s+\w+\(/.test(source));
    return { name, format: isWgsl ? 'wgsl' : 'llvm', source };
  } catch {
    throw new Error(`${name} is neither UTF-8 text nor SPIR-V.`);
  }
}

/** @param {(file: File) => void} open Called with each file that is picked or dropped. */
export function acceptFiles(open) {
  const picker = control('file');
  byId('open').onclick = () => picker.click();
  picker.onchange = () => {
    if (picker.files?.[0]) open(picker.files[0]);
    picker.value = '';
  };

  let depth = 0;
  /** @type {(type: 'dragenter' | 'dragleave' | 'dragover' | 'drop', next: () => number) => void} */
  const follow = (type, next) => {
    /** @param {DragEvent} event */
    const listener = (event) => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      // The editor would paste the file at the pointer.
      event.stopPropagation();
      depth = Math.max(next(), 0);
      byId('drop').hidden = depth === 0;
      if (type === 'drop' && event.dataTransfer.files[0]) open(event.dataTransfer.files[0]);
    };
    addEventListener(type, listener, { capture: true });
  };
  follow('dragenter', () => depth + 1);
  follow('dragleave', () => depth - 1);
  follow('dragover', () => depth);
  follow('drop', () => 0);
}

/** @type {(name: string, content: string | Uint8Array) => void} */
export function download(name, content) {
  const blob = new Blob([/** @type {BlobPart} */ (content)], { type: 'application/octet-stream' });
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * Copies text, and says so on the button that asked.
 * @param {HTMLElement} button
 * @param {string} text
 */
export async function copy(button, text) {
  await navigator.clipboard.writeText(text);
  button.dataset.label ??= button.textContent;
  button.style.minWidth = `${button.offsetWidth}px`;
  button.textContent = 'Copied';
  setTimeout(() => button.replaceChildren(button.dataset.label ?? ''), 1500);
}
