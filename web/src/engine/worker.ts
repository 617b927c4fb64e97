// Runs the library. The first message is its compiled module, and each later one is a request.

import start, { answer } from "../../wasm/pkg/rankfile_wasm";

let started: Promise<unknown> | undefined;

async function reply(request: string): Promise<string | null> {
  try {
    await started;
    return answer(request);
  } catch {
    // A trap leaves the library's memory unsound, so null asks for a fresh worker.
    return null;
  }
}

addEventListener("message", ({ data }: MessageEvent<WebAssembly.Module | string>) => {
  if (typeof data === "string") void reply(data).then((text) => postMessage(text));
  else started = start({ module_or_path: data });
});
