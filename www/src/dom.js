// Elements are made here and nowhere from markup, so text from a link or a file stays text.

/** @typedef {Node | string | false | undefined} Child */
/** @typedef {Record<string, string | number | undefined>} Attributes */

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) element.setAttribute(name, String(value));
  }
  fill(element, ...children);
  return element;
}

/** @type {(element: Element, ...children: Child[]) => void} */
export function fill(element, ...children) {
  element.replaceChildren(...children.filter((it) => it !== false && it !== undefined));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export const html = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes?: Attributes, ...children: Child[]) => SVGElement} */
export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** An input, a select or a button. */
export const control = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (byId(id));

/**
 * Fills a select with values, their labels and their groups. A chosen value that is not among them
 * is added.
 * @param {HTMLInputElement} select
 * @param {string[][]} choices
 * @param {string} chosen
 */
export function offer(select, choices, chosen) {
  const all = choices.some(([value]) => value === chosen) ? choices : [...choices, [chosen]];
  const key = JSON.stringify(all);
  // Replacing the options would close an open menu.
  if (select.dataset.choices !== key) {
    fill(select);
    /** @type {HTMLOptGroupElement | undefined} */
    let group;
    for (const [value, label = value, heading] of all) {
      if (heading !== group?.label) {
        group = heading ? select.appendChild(html('optgroup', { label: heading })) : undefined;
      }
      (group ?? select).append(html('option', { value }, label));
    }
  }
  select.dataset.choices = key;
  select.value = chosen;
}

/** @type {(headings: Child[], rows: Element[]) => Element} */
export function table(headings, rows) {
  const head = html('tr', {}, ...headings.map((it) => html('th', { scope: 'col' }, it)));
  return html('table', {}, html('thead', {}, head), html('tbody', {}, ...rows));
}

/** @param {string} text */
export const placeholder = (text) => html('p', { class: 'placeholder' }, text);

/** Shows a message above everything, or with none, takes it away. */
export function notify(text = '') {
  byId('notice-text').textContent = text;
  byId('notice').hidden = !text;
  // On a phone, the button that led here may be a screen further down.
  if (text) byId('notice').scrollIntoView({ block: 'nearest' });
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));
