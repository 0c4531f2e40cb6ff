// The library's module, fetched and compiled once for all workers.

import { decompress, initSync } from "brotli-dec-wasm/web";
import unpackerUrl from "brotli-dec-wasm/web/bg.wasm?url";
import moduleUrl from "virtual:module-url";

/** Not every static host gives the media type that compiling from a stream needs. */
async function fetched(url: string): Promise<ArrayBuffer> {
  return (await fetch(url)).arrayBuffer();
}

async function compile(): Promise<WebAssembly.Module> {
  const [unpacker, packed] = await Promise.all([
    fetched(unpackerUrl).then((bytes) => WebAssembly.compile(bytes)),
    fetched(moduleUrl),
  ]);
  initSync({ module: unpacker });
  return WebAssembly.compile(decompress(new Uint8Array(packed)) as Uint8Array<ArrayBuffer>);
}

export const compiled = compile();
