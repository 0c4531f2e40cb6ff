import { fileURLToPath } from "node:url";
import { defineConfig } from "vite";
import { gallery } from "./build/gallery.ts";

export default defineConfig({
  // Relative addresses work under any path.
  base: "./",
  plugins: [gallery(fileURLToPath(new URL("..", import.meta.url)))],
  build: { chunkSizeWarningLimit: 700, license: { fileName: "licenses.md" }, modulePreload: { polyfill: false } },
  worker: { format: "es" },
});
