// Packs the library's module with Brotli. Many static hosts send WebAssembly as it is, and the others use gzip.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { brotliCompressSync, constants } from "node:zlib";
import type { Plugin } from "vite";

const MODULE = "virtual:module-url";

export function packedModule(project: string): Plugin {
  return {
    name: "packed-module",
    resolveId: (id) => (id === MODULE ? `\0${MODULE}` : undefined),
    load(id) {
      if (id !== `\0${MODULE}`) return undefined;
      const params = { [constants.BROTLI_PARAM_QUALITY]: 10, [constants.BROTLI_PARAM_LGWIN]: 23 };
      const source = brotliCompressSync(readFileSync(join(project, "web/generated/gridflow_web_bg.wasm")), { params });
      // Some hosts would have the browser unpack a name that ends in `.br`.
      const file = this.emitFile({ type: "asset", name: "gridflow.brotli", source });
      return `export default import.meta.ROLLUP_FILE_URL_${file};`;
    },
  };
}
