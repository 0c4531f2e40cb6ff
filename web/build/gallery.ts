// Solves each example while the site is built, so that the gallery has its pictures at once.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "vite";
import { initSync, variants } from "../generated/gridflow_web.js";
import { jobs } from "../src/solver/jobs.ts";
import { findString, quoted, remove, set } from "../src/toml/edit.ts";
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
  const text = files.get(main) ?? "";
  // Without a description, a model is told by its goal, and an LP or MPS file by its first comment.
  const comment = isToml(main) ? findString(text, "goal") : /^[\\*] *(.*)/.exec(text)?.[1];
  const picture = board
    ? await (await jobs.picture(PLAIN)).board.text()
    : (hasAnswer ? jobs.table(PLAIN, "list").cells : []).slice(0, 6).map((row) => row.slice(-4));
  return { name, description: description ?? comment ?? "", kind: kind ?? "", picture, files: [...files] };
}

function variantOf({ files: [[main, text] = ["", ""]] }: Exhibit): string | undefined {
  return isToml(main) ? findString(text, "variant") : undefined;
}

/** Puts the rules of the example's built-in variant into a file beside it, where they can be read and changed. */
function opened(example: Exhibit, variant: string, toml: string): Exhibit {
  const [[main, text] = ["", ""], ...data] = example.files;
  const rules = `${variant}-rules.toml`;
  return { ...example, files: [[main, set(text, ["variant"], quoted(rules))], [rules, toml], ...data] };
}

async function exhibits(path: string): Promise<Exhibit[]> {
  const names = readdirSync(path).sort();
  const folder = new Map(names.map((name) => [name, readFileSync(join(path, name), "utf8")]));
  const problems = names.filter((name) => ["toml", "lp", "mps"].includes(extension(name)) && !mentions(folder, name));
  const found: Exhibit[] = [];
  for (const name of problems) found.push({ ...(await exhibit(name, withItsFiles(name, folder))), name: stem(name) });
  return found;
}

async function collect(project: string): Promise<Gallery> {
  initSync({ module: readFileSync(join(project, "web/generated/gridflow_web_bg.wasm")) });
  const examples = await exhibits(join(project, "configs/examples"));
  const models = await exhibits(join(project, "configs/models"));
  const known = JSON.parse(variants()) as { name: string; toml: string }[];
  const withRules = (example: Exhibit) => {
    const variant = known.find(({ name }) => name === variantOf(example));
    return variant ? opened(example, variant.name, variant.toml) : example;
  };
  // A variant has no board, so it is shown on that of its shortest example.
  const builtIn = known.map(({ name, toml }) => {
    const [example] = [...examples, ...models]
      .filter((candidate) => variantOf(candidate) === name)
      .sort((a, b) => a.files.join().length - b.files.join().length);
    if (!example) throw new Error(`no example has the variant ${name}`);
    return { ...opened(example, name, toml), name, description: findString(toml, "description") ?? "" };
  });
  return { examples, models: models.map(withRules), variants: builtIn };
}

export function gallery(project: string): Plugin {
  return {
    name: "gallery",
    resolveId: (id) => (id === MODULE ? `\0${MODULE}` : undefined),
    load: async (id) => (id === `\0${MODULE}` ? `export default ${JSON.stringify(await collect(project))}` : undefined),
  };
}
