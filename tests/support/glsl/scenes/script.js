/** Loads a library that is not a module. */
export function loadScript(src) {
  return new Promise((onload, reject) => {
    const onerror = () => reject(new Error(`cannot load ${src}`));
    document.head.append(Object.assign(document.createElement('script'), { src, onload, onerror }));
  });
}
