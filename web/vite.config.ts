import { fileURLToPath } from "node:url";
import { defineConfig } from "vite";
import { gallery } from "./build/gallery.ts";
import { packedModule } from "./build/module.ts";

const project = fileURLToPath(new URL("..", import.meta.url));

export default defineConfig({
  // Relative addresses work under any path.
  base: "./",
  plugins: [gallery(project), packedModule(project)],
  build: { chunkSizeWarningLimit: 700, license: { fileName: "licenses.md" }, modulePreload: { polyfill: false } },
  worker: { format: "es" },
});
