// Converts documents to and from a URL fragment: `#v2=`, then their JSON, compressed with zlib, in base64.

import type { Doc } from "./documents";
import { pageError, type Result } from "./problem";
import { parseJson, readCollection, readWorkspace } from "./schema";

/** The size limit of a link once it is decompressed. */
const MAX_BYTES = 2 << 20;
/** Ends the data, so that punctuation after a link is never taken for a part of it. */
const END = "z";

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

/** The last two digits are `-` and `.`, because chat programs read `_` as emphasis. */
function toBase64(bytes: Uint8Array): string {
  const binary = Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
  return btoa(binary).replaceAll("+", "-").replaceAll("/", ".").replaceAll("=", "");
}

function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  const binary = atob(text.replaceAll("-", "+").replace(/[._]/g, "/"));
  return Uint8Array.from(binary, (char) => char.charCodeAt(0));
}

/** The link opens the first document. */
export async function encodeLink(documents: Doc[]): Promise<Result<string>> {
  const json = new Blob([JSON.stringify({ documents })]);
  if (json.size > MAX_BYTES) return { errors: [TOO_LARGE] };
  const stream = json.stream().pipeThrough(new CompressionStream("deflate"));
  const compressed = await new Response(stream).arrayBuffer();
  return { value: `#v2=${toBase64(new Uint8Array(compressed))}${END}` };
}

async function decode(data: string, read: (json: unknown) => Doc[] | undefined): Promise<Result<Doc[]>> {
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  try {
    const reader = new Blob([fromBase64(data)])
      .stream()
      .pipeThrough(new DecompressionStream("deflate"))
      .getReader();
    // A small link can decompress to gigabytes, so the size is checked after every chunk.
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      size += next.value.length;
      if (size > MAX_BYTES) return { errors: [TOO_LARGE] };
      chunks.push(next.value);
    }
  } catch {
    return { errors: [DAMAGED] };
  }
  const docs = read(parseJson(await new Blob(chunks).text()));
  return docs?.length ? { value: docs } : { errors: [DAMAGED] };
}

/** Markdown cuts an underscore from the end of a link, so one is put back if the link fails without it. */
async function decodeVersion1(rest: string): Promise<Result<Doc[]>> {
  const data = rest.replace(/[^\w-].*/, "");
  const result = await decode(data, readWorkspace);
  return result.errors?.[0] === DAMAGED ? decode(`${data}_`, readWorkspace) : result;
}

/** Ignores what follows the link's data, such as the full stop of a sentence. */
export async function decodeLink(fragment: string): Promise<Result<Doc[]>> {
  const [, version, rest] = /^#v(\d+)=(.*)$/.exec(fragment) ?? [];
  if (rest === undefined) return { errors: [DAMAGED] };
  if (version === "1") return decodeVersion1(rest);
  if (version !== "2") return { errors: [UNKNOWN_VERSION] };
  const data = rest.replace(/[^A-Za-z\d.-].*/, "");
  return decode(data.slice(0, data.lastIndexOf(END)), readCollection);
}
