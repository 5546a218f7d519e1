// Calls the jobs of a worker, which starts when first needed.

/** @typedef {typeof import('./worker.js').JOBS} Jobs */

export class Engine {
  /** @type {Worker | undefined} */
  #worker;
  /** @type {{ resolve: (value: any) => void, reject: (error: Error) => void, since: number }[]} */
  #waiting = [];

  /** @type {(fraction: number) => void} */
  onProgress = () => {};

  /**
   * @template {keyof Jobs} Name
   * @param {Name} name
   * @param {Parameters<Jobs[Name]>[0]} request
   * @returns {Promise<Awaited<ReturnType<Jobs[Name]>>>}
   */
  call(name, request) {
    this.#worker ??= this.#start();
    this.#worker.postMessage({ name, request });
    return new Promise((resolve, reject) => {
      this.#waiting.push({ resolve, reject, since: performance.now() });
    });
  }

  /** Drops unfinished jobs, if starting afresh is likely to be quicker than waiting for them. */
  abandon() {
    if (performance.now() - this.#waiting[0]?.since > 1000) this.#stop('Abandoned.');
  }

  #start() {
    const worker = new Worker(new URL('./worker.js', import.meta.url), { type: 'module' });
    worker.onmessage = ({ data }) => {
      if ('progress' in data) this.onProgress(data.progress);
      else if ('failure' in data) this.#waiting.shift()?.reject(new Error(data.failure));
      else this.#waiting.shift()?.resolve(data.value);
    };
    worker.onerror = () => this.#stop('The engine could not start. Try reloading the page.');
    return worker;
  }

  /** @param {string} why */
  #stop(why) {
    if (this.#worker) this.#worker.onmessage = null;
    this.#worker?.terminate();
    this.#worker = undefined;
    for (const { reject } of this.#waiting.splice(0)) reject(new Error(why));
  }
}
