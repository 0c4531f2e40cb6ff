// A workspace in a URL's fragment, which a browser never sends to the server.
//
// It is `#p1=`, then base64url of raw DEFLATE of JSON: a list of `[name, text]` and `[name, null, base64]`, with the
// main file first. Links outlive releases, so another form needs another prefix.

import { baseName, type Content, type Workspace } from "./workspace.ts";

export const PREFIX = "#p1=";
/** Chromium's limit is 2 MiB, and Firefox's 1 MiB. */
const LONGEST_LINK = 1_000_000;
const MOST_UNPACKED_BYTES = 16 << 20;
const MOST_FILES = 100;

function toBase64(bytes: Uint8Array): string {
  const text = Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
  return btoa(text).replaceAll("+", "-").replaceAll("/", "_").replace(/=+$/, "");
}

function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  return Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (byte) => byte.charCodeAt(0));
}

/** Gives `undefined` if the workspace is too large for a link. */
export async function toFragment({ main, files }: Workspace): Promise<string | undefined> {
  if ([...files.values()].reduce((sum, content) => sum + content.length, 0) > MOST_UNPACKED_BYTES) return undefined;
  const entries = [...files]
    .sort(([a], [b]) => Number(b === main) - Number(a === main))
    .map(([name, content]) => (typeof content === "string" ? [name, content] : [name, null, toBase64(content)]));
  const json = new Blob([JSON.stringify(entries)]);
  const packed = await new Response(json.stream().pipeThrough(new CompressionStream("deflate-raw"))).arrayBuffer();
  const fragment = PREFIX + toBase64(new Uint8Array(packed));
  const fits = fragment.length <= LONGEST_LINK && json.size <= MOST_UNPACKED_BYTES && files.size <= MOST_FILES;
  return fits ? fragment : undefined;
}

function entryOf(entry: unknown): [string, Content] {
  const [name, text, bytes] = entry as unknown[];
  if (typeof name === "string" && typeof text === "string") return [baseName(name), text];
  if (typeof name === "string" && typeof bytes === "string") return [baseName(name), fromBase64(bytes)];
  throw new TypeError("not a file");
}

/** Gives `undefined` if the fragment is damaged, or unpacks to more than a link may hold. */
export async function fromFragment(fragment: string): Promise<Workspace | undefined> {
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, out) {
      if ((size += chunk.length) > MOST_UNPACKED_BYTES) throw new RangeError("too large");
      out.enqueue(chunk);
    },
  });
  try {
    const packed = new Blob([fromBase64(fragment.slice(PREFIX.length))]).stream();
    const json = new Response(packed.pipeThrough(new DecompressionStream("deflate-raw")).pipeThrough(limit));
    const entries = ((await json.json()) as unknown[]).map(entryOf);
    return entries[0] && entries.length <= MOST_FILES ? { main: entries[0][0], files: new Map(entries) } : undefined;
  } catch {
    return undefined;
  }
}
