// Files in, and results out.
import { byId, control, messageOf } from './dom.js';
import { MOST_BYTES } from './state.js';

/** @import { Engine } from './engine/client.js' */
/** @import { Format } from './state.js' */

/**
 * Throws an error whose message is for the visitor.
 * @param {File} file
 * @param {Engine} engine
 * @returns {Promise<{ name: string, format: Format, source: string | Uint8Array }>}
 */
export async function readFile(file, engine) {
  const { name, size } = file;
  if (size > MOST_BYTES) {
    throw new Error(`${name} is over ${MOST_BYTES / 2 ** 20} MB. Use the lowerkit command for it.`);
  }
  const bytes = new Uint8Array(await file.arrayBuffer());
  const format = await engine.call('identify', { bytes, name }).catch((cause) => {
    throw new Error(`${name}: ${messageOf(cause)}`, { cause });
  });
  if (format === 'spirv') return { name, format, source: bytes };
  try {
    return { name, format, source: new TextDecoder('utf-8', { fatal: true }).decode(bytes) };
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
