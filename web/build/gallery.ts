// Solves each example while the site is built, so that the gallery has its pictures at once.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "vite";
import { initSync, variants } from "../generated/gridflow_web.js";
import { jobs } from "../src/solver/jobs.ts";
import { findString, remove } from "../src/toml/edit.ts";
import type { Exhibit, Gallery } from "../src/views/exhibit.ts";
import { extension, isToml, mentions, stem } from "../src/work/workspace.ts";

const MODULE = "virtual:gallery";
const PLAIN = { optimum: 0, proof: false, shared: false };

/** A file, and all that it names. */
function withItsFiles(main: string, folder: Map<string, string>): Map<string, string> {
  const text = folder.get(main) ?? "";
  // The first stroke of the brush would miss the expected value.
  const files = new Map([[main, isToml(main) ? remove(text, "expect") : text]]);
  for (let size = 0; size < files.size;) {
    size = files.size;
    for (const [name, content] of folder) if (!files.has(name) && mentions(files, name)) files.set(name, content);
  }
  return files;
}

async function exhibit(main: string, files: Map<string, string>): Promise<Exhibit> {
  const { name, description, board } = jobs.read({ main, files });
  const { kind, hasAnswer } = jobs.solve();
  const comment = /^[\\*] *(.*)/.exec(files.get(main) ?? "")?.[1];
  const picture = board
    ? await (await jobs.picture(PLAIN)).board.text()
    : (hasAnswer ? jobs.table(PLAIN, "list").cells : []).slice(0, 6).map((row) => row.slice(-4));
  return { name, description: description ?? comment ?? "", kind: kind ?? "", picture, files: [...files] };
}

async function collect(project: string): Promise<Gallery> {
  initSync({ module: readFileSync(join(project, "web/generated/gridflow_web_bg.wasm")) });
  const path = join(project, "configs/examples");
  const names = readdirSync(path).sort();
  const folder = new Map(names.map((name) => [name, readFileSync(join(path, name), "utf8")]));
  const examples: Exhibit[] = [];
  for (const name of names.filter(
    (file) => ["toml", "lp", "mps"].includes(extension(file)) && !mentions(folder, file),
  )) {
    examples.push({ ...(await exhibit(name, withItsFiles(name, folder))), name: stem(name) });
  }
  // A variant has no board, so it is shown on that of its shortest example.
  const builtIn = (JSON.parse(variants()) as { name: string; toml: string }[]).map(({ name, toml }) => {
    const text = ({ files }: Exhibit) => files[0]?.[1] ?? "";
    const [example] = examples
      .filter(({ files }) => isToml(files[0]?.[0] ?? ""))
      .filter((candidate) => findString(text(candidate), "variant") === name)
      .sort((a, b) => text(a).length - text(b).length);
    if (!example) throw new Error(`no file in configs/examples has the variant ${name}`);
    const rules = remove(toml, "description").trim().replace(/^/gm, "#   ").replace(/ +$/gm, "");
    const problem = `${text(example).trimEnd()}\n\n# The variant "${name}" stands for these rules:\n${rules}\n`;
    const files: Exhibit["files"] = [[`${name}.toml`, problem], ...example.files.slice(1)];
    return { ...example, name, description: `${findString(toml, "description") ?? ""}.`, files };
  });
  return { examples, variants: builtIn };
}

export function gallery(project: string): Plugin {
  return {
    name: "gallery",
    resolveId: (id) => (id === MODULE ? `\0${MODULE}` : undefined),
    load: async (id) => (id === `\0${MODULE}` ? `export default ${JSON.stringify(await collect(project))}` : undefined),
  };
}
