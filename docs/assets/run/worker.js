// Runs the installed package under Pyodide, off the page's thread.
import { asModule, download, dropOutdated } from "./downloads.js";

const FOR_THE_MODEL = ["ort.mjs", "ort-wasm.mjs", "ort.wasm", "model_quantized.onnx", "tokenizers.mjs", "tokenizer.json"];
const IMPORTS = ["numpy", "pydantic", "sqlalchemy", "fastapi", "memorist", "memorist.browser.platform", "memorist.browser.runner"];
// The model's runtime is async and the engine is not, so Python must be able to wait for it.
const CAN_SUSPEND = "Suspending" in WebAssembly;

let pyodide;

async function start(root) {
  const reply = await fetch(new URL("assets/engine/manifest.json", root), { cache: "no-cache" });
  const manifest = await reply.json();
  if (manifest.fault) throw new Error(manifest.fault);
  let obstacle;
  if (!manifest.files["model_quantized.onnx"]) obstacle = "This copy of the site has no embedding model";
  else if (!CAN_SUSPEND) obstacle = "This browser cannot run the embedding model";

  const wanted = Object.entries(manifest.files).filter(([name]) => !(obstacle && FOR_THE_MODEL.includes(name)));
  let shown;
  const files = await download(Object.fromEntries(wanted), root, (loaded, total) => {
    const percent = Math.floor((100 * loaded) / total);
    const text = `Downloading Python and the engine: ${Math.round(total / 1e6)} MB, once.`;
    if (percent !== shown) postMessage({ progress: loaded < total ? [text, loaded / total] : ["Starting Python…"] });
    shown = percent;
  });
  const model = obstacle ? undefined : startModel(files);
  await Promise.all([...Object.values(files), startPython(files)]);
  if (!obstacle && !(await model)) obstacle = "The embedding model did not start in this browser";
  pyodide.pyimport("memorist.browser.platform").adapt.callKwargs(await model, { can_suspend: CAN_SUSPEND });
  dropOutdated(manifest.files, root).catch(() => {});
  return obstacle && `${obstacle}, so searches go by keyword only. An example that matches by meaning will find nothing.`;
}

async function startPython(files) {
  // Pyodide asks for these two by address, and they are in hand already.
  // Only its own addresses are answered: a download from a CDN has the same file name, and would wait for itself.
  const home = new URL(".", import.meta.url).href;
  const fromNetwork = fetch;
  globalThis.fetch = async (url, ...rest) => {
    const file = String(url).startsWith(home) && files[String(url).slice(home.length)];
    return file ? new Response(await file, { headers: { "Content-Type": "application/wasm" } }) : fromNetwork(url, ...rest);
  };
  const { loadPyodide } = await asModule(await files["pyodide.mjs"]);
  pyodide = await loadPyodide({
    indexURL: home,
    packageBaseUrl: home,
    createPyodideModule: (await asModule(await files["pyodide.asm.mjs"])).default,
    lockFileContents: new TextDecoder().decode(await files["pyodide-lock.json"]),
  });
  globalThis.fetch = fromNetwork;
  for (const name of ["libraries.zip", "memorist.zip"]) pyodide.FS.writeFile(`/${name}`, await files[name]);
  // Only packages with compiled parts have to be real files.
  pyodide.runPython(`
import gc, sys, zipfile

gc.disable()  # Imports make much, and free nothing.
with zipfile.ZipFile("/libraries.zip") as archive:
    compiled = tuple({name.split("/")[0] for name in archive.namelist() if name.endswith(".so")})
    archive.extractall("/compiled", [name for name in archive.namelist() if name.startswith(compiled)])
sys.path += ["/compiled", "/libraries.zip", "/memorist.zip"]
`);
  // With a pause after each, in which the downloads and the model's worker get on.
  for (const name of IMPORTS) {
    await new Promise((resume) => setTimeout(resume, 10));
    pyodide.runPython(`import ${name}`);
  }
  pyodide.runPython("gc.freeze(); gc.enable()");
}

// Resolves to nothing if it cannot start.
async function startModel(files) {
  try {
    const worker = new Worker(new URL("embedder.js", import.meta.url), { type: "module" });
    const ask = (message) =>
      new Promise((resolve, reject) => {
        worker.onmessage = ({ data }) => ("fault" in data ? reject(new Error(data.fault)) : resolve(data.result));
        worker.onerror = reject;
        worker.postMessage(message);
      });
    const loaded = Object.fromEntries(await Promise.all(FOR_THE_MODEL.map(async (name) => [name, await files[name]])));
    const started = ask(loaded);
    const { Tokenizer } = await asModule(loaded["tokenizers.mjs"]);
    const tokenizer = new Tokenizer(JSON.parse(new TextDecoder().decode(loaded["tokenizer.json"])), {});
    await started;
    return {
      tokenize: (text) => tokenizer.encode(text, { add_special_tokens: false }).ids,
      infer: (ids) => ask(JSON.parse(ids)),
    };
  } catch (error) {
    console.warn(error);
  }
}

function call(module, name, ...args) {
  const python = pyodide.pyimport(`memorist.browser.${module}`)[name];
  return CAN_SUSPEND ? python.callPromising(...args) : python(...args);
}

const jobs = {
  start,
  run: (code) => call("runner", "run", code, (stream, text) => postMessage({ output: [stream, text] })),
  answer: (...request) => call("reference", "answer", ...request),
};

onmessage = async ({ data: { name, args } }) => {
  try {
    postMessage({ result: await jobs[name](...args) });
  } catch (error) {
    postMessage({ fault: String(error?.message ?? error) });
  }
};
