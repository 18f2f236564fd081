// The embedding model, in a worker of its own, so that it starts while Python does.
import { asModule, asUrl } from "./downloads.js";

let ort;
let session;

async function start(files) {
  ort = await asModule(files["ort.mjs"]);
  ort.env.wasm.numThreads = 1;
  ort.env.wasm.wasmBinary = files["ort.wasm"];
  ort.env.wasm.wasmPaths = { mjs: asUrl(files["ort-wasm.mjs"], "text/javascript"), wasm: "ort.wasm" };
  session = await ort.InferenceSession.create(files["model_quantized.onnx"], { executionProviders: ["wasm"] });
  await infer([101, 102]);
}

async function infer(ids) {
  const row = (values) => new ort.Tensor("int64", BigInt64Array.from(values, BigInt), [1, ids.length]);
  const inputs = { input_ids: row(ids), attention_mask: row(ids.map(() => 1)), token_type_ids: row(ids.map(() => 0)) };
  return (await session.run(inputs))[session.outputNames[0]].data;
}

onmessage = async ({ data }) => {
  try {
    postMessage({ result: await (session ? infer(data) : start(data)) });
  } catch (error) {
    postMessage({ fault: String(error?.message ?? error) });
  }
};
