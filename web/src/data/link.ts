// Work as the fragment of a link: `#v1=`, then its JSON, compressed with zlib and written in base64url.

import { pageError, type Result } from "../engine/protocol";
import { MAX_BYTES, parseWorkspace, type Workspace } from "./workspace";

const VERSION = "1";

const BROKEN = pageError(
  "bad_link",
  "this link is damaged or cut short",
  "ask for it again, and copy the whole of it",
);
const NEWER = pageError(
  "bad_link",
  "this link comes from a newer version of the page",
  "reload while you are online, or ask whoever publishes the page to update it",
);
const LARGE = pageError(
  "limit",
  `a link may hold no more than ${MAX_BYTES >> 20} MiB`,
  "send the pack and the combat as files",
);

export async function encodeLink(work: Workspace): Promise<Result<string>> {
  const json = new Blob([JSON.stringify(work)]);
  if (json.size > MAX_BYTES) return { errors: [LARGE] };
  const packed = await new Response(
    json.stream().pipeThrough(new CompressionStream("deflate")),
  ).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  return { value: `#v${VERSION}=${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}` };
}

export async function decodeLink(fragment: string): Promise<Result<Workspace>> {
  const [, version, data] = /^#v(\d+)=(.*)$/.exec(fragment) ?? [];
  if (data === undefined) return { errors: [BROKEN] };
  if (version !== VERSION) return { errors: [NEWER] };
  let size = 0;
  // A small link can unpack to gigabytes, so it is measured as it grows.
  const gauge = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      size += chunk.length;
      if (size > MAX_BYTES) stream.error();
      else stream.enqueue(chunk);
    },
  });
  try {
    const bytes = Uint8Array.from(atob(data.replaceAll("-", "+").replaceAll("_", "/")), (letter) =>
      letter.charCodeAt(0),
    );
    const stream = new Blob([bytes])
      .stream()
      .pipeThrough(new DecompressionStream("deflate"))
      .pipeThrough(gauge);
    const work = parseWorkspace(await new Response(stream).text());
    return work ? { value: work } : { errors: [BROKEN] };
  } catch {
    return { errors: [size > MAX_BYTES ? LARGE : BROKEN] };
  }
}
