// Light or dark: the system's choice, until the visitor makes another.
import { byId, fill, html } from './dom.js';

const KEY = 'lowerkit-theme';

/** @param {(storage: Storage) => void} use */
function withStorage(use) {
  try {
    use(localStorage);
  } catch {
    // Where storage is blocked, the choice lasts for this visit.
  }
}

export function connectTheme() {
  const { dataset } = document.documentElement;
  const system = matchMedia('(prefers-color-scheme: dark)');
  const isDark = () => (dataset.theme ? dataset.theme === 'dark' : system.matches);
  const label = () => fill(byId('theme'), isDark() ? 'Light' : 'Dark', html('span', {}, ' theme'));
  withStorage((storage) => {
    dataset.theme = storage.getItem(KEY) ?? '';
  });
  byId('theme').onclick = () => {
    const theme = isDark() ? 'light' : 'dark';
    dataset.theme = theme;
    withStorage((storage) => storage.setItem(KEY, theme));
    label();
  };
  system.onchange = label;
  label();
}
