// Converts a workspace to and from a URL fragment: `#v1=`, then its JSON, compressed with zlib, in base64url.

import { pageError, type Result } from "./problem";
import { MAX_BYTES, parseWorkspace, type Workspace } from "./workspace";

const VERSION = "1";

const DAMAGED = pageError(
  "bad_link",
  "this link is damaged or cut short",
  "ask for it again, and copy the whole of it",
);
const UNKNOWN_VERSION = pageError(
  "bad_link",
  "this link comes from a newer version of the page",
  "reload while you are online, or ask whoever publishes the page to update it",
);
const TOO_LARGE = pageError(
  "limit",
  `a link may hold no more than ${MAX_BYTES >> 20} MiB`,
  "send the pack and the combat as files",
);

function toBase64Url(bytes: Uint8Array): string {
  const binary = Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
  return btoa(binary).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

function fromBase64Url(text: string): Uint8Array<ArrayBuffer> {
  const binary = atob(text.replaceAll("-", "+").replaceAll("_", "/"));
  return Uint8Array.from(binary, (char) => char.charCodeAt(0));
}

export async function encodeLink(workspace: Workspace): Promise<Result<string>> {
  const json = new Blob([JSON.stringify(workspace)]);
  if (json.size > MAX_BYTES) return { errors: [TOO_LARGE] };
  const stream = json.stream().pipeThrough(new CompressionStream("deflate"));
  const compressed = await new Response(stream).arrayBuffer();
  return { value: `#v${VERSION}=${toBase64Url(new Uint8Array(compressed))}` };
}

export async function decodeLink(fragment: string): Promise<Result<Workspace>> {
  const [, version, data] = /^#v(\d+)=(.*)$/.exec(fragment) ?? [];
  if (data === undefined) return { errors: [DAMAGED] };
  if (version !== VERSION) return { errors: [UNKNOWN_VERSION] };
  let size = 0;
  // A small link can decompress to gigabytes, so the size is checked after every chunk.
  const sizeLimiter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      size += chunk.length;
      if (size > MAX_BYTES) controller.error();
      else controller.enqueue(chunk);
    },
  });
  try {
    const stream = new Blob([fromBase64Url(data)])
      .stream()
      .pipeThrough(new DecompressionStream("deflate"))
      .pipeThrough(sizeLimiter);
    const workspace = parseWorkspace(await new Response(stream).text());
    return workspace ? { value: workspace } : { errors: [DAMAGED] };
  } catch {
    return { errors: [size > MAX_BYTES ? TOO_LARGE : DAMAGED] };
  }
}
