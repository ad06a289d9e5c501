// Loads Python, then passes each request to in_browser.py.

const folder = new URL("../python/", import.meta.url);
const plainFetch = fetch;
let received = 0;

function fail(error) {
  postMessage({ error: String(error) });
}

// Pyodide reports no progress, and waits for ever if its WebAssembly cannot be fetched.
self.fetch = async (...request) => {
  const response = await fetchOrThrow(...request).catch((error) => {
    fail(error);
    throw error;
  });
  count(response.clone().body.getReader()).catch(fail);
  return response;
};

async function fetchOrThrow(...request) {
  const response = await plainFetch(...request);
  if (!response.ok) throw new Error(`${response.url} gave status ${response.status}`);
  return response;
}

async function count(reader) {
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    received += part.value.length;
    postMessage({ share: Math.min(1, received / DOWNLOAD.bytes) });
  }
}

async function load() {
  const archives = DOWNLOAD.archives.map(async (name) =>
    (await fetch(new URL(name, folder))).arrayBuffer(),
  );
  const { loadPyodide } = await import(`${folder}pyodide.mjs`);
  const python = await loadPyodide({ indexURL: folder.href });
  const extractDir = python.runPython("import site; site.getsitepackages()[0]");
  for (const archive of archives) python.unpackArchive(await archive, "zip", { extractDir });
  const { reply } = python.pyimport("in_browser");
  postMessage({ ready: true });
  self.onmessage = ({ data: { request, file } }) => {
    try {
      if (file) python.FS.writeFile(request.file, new Uint8Array(file));
      postMessage({ reply: JSON.parse(reply(JSON.stringify(request))) });
    } catch (error) {
      fail(error);
    }
  };
}

load().catch(fail);
