// The web worker that runs the engine. It receives the compiled module first, and then requests.

import initWasm, { answer } from "../../wasm/pkg/rankfile_wasm";

let initialized: Promise<unknown> | undefined;

async function handleRequest(json: string): Promise<string | null> {
  try {
    await initialized;
    return answer(json);
  } catch {
    // A WebAssembly trap may leave the engine's memory corrupt. Null tells the client to replace this worker.
    return null;
  }
}

addEventListener("message", ({ data }: MessageEvent<WebAssembly.Module | string>) => {
  if (typeof data === "string") void handleRequest(data).then((response) => postMessage(response));
  else initialized = initWasm({ module_or_path: data });
});
