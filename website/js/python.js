// One worker for the page. It starts when first needed, and takes one request at a time.

// The checker stops a loop by itself. This is for a call that never comes back to Python.
const PATIENCE = { loading: 60, running: 20 }; // seconds of silence
const listeners = new Set();
let session = null;
let queue = Promise.resolve();

export class LoadError extends Error {}

class Session {
  worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  files = new Set();
  loaded = false;
  ready = this.next(PATIENCE.loading).catch((error) => {
    throw new LoadError(error.message);
  });

  next(seconds) {
    let timer;
    return new Promise((resolve, reject) => {
      this.end = (reason) => {
        this.worker.terminate();
        session = null;
        reject(new Error(reason));
      };
      const wait = () => {
        clearTimeout(timer);
        timer = setTimeout(this.end, 1000 * seconds, `There was no answer in ${seconds} seconds.`);
      };
      this.worker.onerror = (event) => this.end(event.message ?? "Its script is missing.");
      this.worker.onmessage = ({ data }) => {
        if ("share" in data) {
          wait();
          for (const listener of listeners) listener(data.share);
        } else if ("error" in data) this.end(data.error.trim().split("\n").at(-1));
        else resolve(data.reply);
      };
      wait();
    }).finally(() => clearTimeout(timer));
  }
}

async function download(address) {
  const response = await fetch(address).catch(() => null);
  if (!response?.ok) throw new LoadError("The figure's data did not arrive.");
  return response.arrayBuffer();
}

// `status` is the element that shows the progress of loading.
export function ask(request, status, { address, onStart } = {}) {
  const bar = Object.assign(document.createElement("progress"), { ariaLabel: "Loading Python" });
  const show = (share) => {
    if (!bar.isConnected) status.replaceChildren("Loading Python ", bar);
    if (share < 1) bar.value = share;
    else bar.removeAttribute("value");
  };
  if (!session?.loaded) show(session ? 1 : 0);
  listeners.add(show);
  const turn = queue.then(async () => {
    session ??= new Session();
    const own = session;
    await own.ready;
    own.loaded = true;
    const file = address && !own.files.has(address) ? await download(address) : null;
    own.files.add(address);
    onStart?.(() => own.end("You stopped it."));
    own.worker.postMessage({ request, file });
    return own.next(PATIENCE.running);
  });
  queue = turn.catch(() => {});
  return turn.finally(() => listeners.delete(show));
}
