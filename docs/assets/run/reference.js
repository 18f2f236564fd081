// Has the engine answer a request from the HTTP reference's frame.
import { engine } from "./engine.js";

export async function answer(method, url, headers, body, signal) {
  const bar = document.querySelector(".api-status");
  let notice;
  try {
    notice = await engine.start(signal, bar);
    return await engine.call("answer", [method, url, JSON.stringify(headers), body], signal);
  } finally {
    bar.querySelector("progress").hidden = true;
    bar.querySelector("[role=status]").textContent = notice ?? "";
  }
}
