// The page's side of the worker in which Python runs. There is one for the whole site.
export class Stopped extends Error {}

class Engine {
  #worker;
  #ready;
  #progress;
  #onProgress;
  #job;
  #queue = Promise.resolve();

  // Resolves once it can run code, with a notice for the reader if it searches by keyword only.
  // Meanwhile it shows its progress in `bar`.
  start(signal, bar) {
    this.#ready ??= this.#launch();
    this.#onProgress = (text, fraction) => {
      if (signal.aborted) return;
      const progress = Object.assign(bar.querySelector("progress"), { hidden: false });
      if (fraction === undefined) progress.removeAttribute("value");
      else progress.value = fraction;
      const status = bar.querySelector("[role=status]");
      if (status.textContent !== text) status.textContent = text;
    };
    if (this.#progress) this.#onProgress(...this.#progress);
    return new Promise((resolve, reject) => {
      signal.addEventListener("abort", () => reject(signal.reason));
      this.#ready.then(resolve, reject);
    });
  }

  call(name, args, signal, onOutput) {
    const result = this.#queue.then(async () => {
      await (this.#ready ??= this.#launch());
      signal.throwIfAborted();
      // Python that loops hears no message, so only ending the worker stops it.
      const end = () => this.#end(signal.reason);
      signal.addEventListener("abort", end);
      try {
        return JSON.parse(await this.#ask({ name, args }, onOutput));
      } finally {
        signal.removeEventListener("abort", end);
      }
    });
    this.#queue = result.catch(() => {});
    return result;
  }

  #launch() {
    this.#worker = new Worker(site.url("assets/run/worker.js"), { type: "module" });
    this.#worker.onerror = (event) => this.#end(new Error(event.message ?? "The worker did not load."));
    this.#worker.onmessage = ({ data }) => {
      if (data.progress) {
        this.#progress = data.progress;
        this.#onProgress?.(...data.progress);
      } else if (data.output) {
        this.#job.onOutput(...data.output);
      } else if ("fault" in data) {
        this.#end(new Error(data.fault));
      } else {
        this.#progress = undefined;
        this.#job.resolve(data.result);
      }
    };
    this.#progress = ["Starting…"];
    return this.#ask({ name: "start", args: [site.root.href] });
  }

  #ask(message, onOutput) {
    this.#worker.postMessage(message);
    return new Promise((resolve, reject) => (this.#job = { resolve, reject, onOutput }));
  }

  #end(reason) {
    if (!this.#worker) return;
    this.#worker.onmessage = null;
    this.#worker.terminate();
    this.#worker = this.#ready = this.#progress = undefined;
    this.#job.reject(reason);
  }
}

export const engine = new Engine();
