// What dropped or picked files are: a problem, data for this one, or a bare board that needs rules.

import { unzipSync } from "fflate";
import { outline, quoted } from "../toml/edit.ts";
import { isSheet, likeliest, starterModel, starterRules } from "./starters.ts";
import { baseName, type Content, contentOf, extension, isToml, mentions, MOST_BYTES, stem } from "./workspace.ts";
import type { Workspace } from "./workspace.ts";

type Files = Map<string, Content>;

/** These state a whole problem. */
const WHOLE = ["lp", "mps", "max", "min", "asn", "dimacs", "mtx"];

/** Reads the files, and those inside a `.zip`. It fails with a sentence for the user. */
export async function readAll(picked: File[]): Promise<Files> {
  let room = MOST_BYTES;
  const spend = (bytes: number) => {
    if ((room -= bytes) < 0)
      throw new Error(`the browser takes ${MOST_BYTES >> 20} MB of files at most; use the gridflow command`);
    return true;
  };
  const files: Files = new Map();
  const add = (path: string, bytes: Uint8Array) => {
    const name = baseName(path);
    if (files.has(name)) throw new Error(`two files are called \`${name}\`; rename one`);
    files.set(name, contentOf(bytes));
  };
  for (const file of picked) {
    spend(file.size);
    const bytes = new Uint8Array(await file.arrayBuffer());
    if (extension(file.name) === "zip") {
      const inner = unzipSync(bytes, {
        filter: (entry) => /^[^.]/.test(baseName(entry.name)) && spend(entry.originalSize),
      });
      for (const [path, content] of Object.entries(inner)) add(path, content);
    } else {
      add(file.name, bytes);
    }
  }
  return files;
}

function hasSubject(content: Content | undefined): boolean {
  const keys = ["board", "board-file", "size", "weights", "weights-file", "graph-file", "data"];
  try {
    return typeof content !== "string" || outline(content).entries.some(({ path }) => keys.includes(String(path[0])));
  } catch {
    return true;
  }
}

/** Whether it is a result, or a sheet that began as a download from here. */
export function isAnswer(name: string): boolean {
  return extension(name) === "json" || (isSheet(name) && /[-_ ]answer\b/i.test(name));
}

/** Whether a sheet has the totals that an answer's sheet is written with. */
export function hasTotals(cells: string[][]): boolean {
  return cells.slice(0, 5).some((row) => row.includes("Total")) && cells.some((row) => row[0] === "Total");
}

function withRules(files: Files, board: string, rules: string): Workspace {
  let main = `${stem(board)}.toml`;
  while (files.has(main)) main = `${stem(main)}-problem.toml`;
  return { main, files: new Map([[main, rules], ...files]) };
}

/** The workspace that these files make, alone or with the current one. */
export async function arrange(
  dropped: Files,
  current: Workspace,
  cellsOf: (name: string, content: Content) => Promise<string[][]>,
): Promise<Workspace> {
  const names = [...dropped.keys()];
  const both = new Map([...current.files, ...dropped]);
  const loose = names.filter((name) => !mentions(dropped, name));
  const problem = loose.filter(isToml).find((name) => hasSubject(dropped.get(name)));
  if (problem === undefined && names.some((name) => mentions(current.files, name))) return { ...current, files: both };

  const [rules, others] = [problem ?? loose.find(isToml) ?? names.find(isToml), loose.filter((name) => !isToml(name))];
  const [first = ""] = others;
  if (rules !== undefined && problem === undefined && others.length === 1) {
    return withRules(dropped, first, `variant = ${quoted(rules)}\nboard-file = ${quoted(first)}\n`);
  }
  if (rules !== undefined) {
    // Its data may have been dropped before it.
    return { main: rules, files: new Map([...both].filter(([name]) => dropped.has(name) || mentions(dropped, name))) };
  }
  const whole = names.find((name) => WHOLE.includes(extension(name)));
  if (whole !== undefined) return { main: whole, files: dropped };

  const sheets = new Map<string, string[][]>();
  for (const [name, content] of dropped) if (isSheet(name)) sheets.set(name, await cellsOf(name, content));
  if (sheets.size > 1) return withRules(dropped, "model", starterModel(sheets));
  const [[bare, cells] = [first, undefined]] = sheets;
  return { ...withRules(dropped, bare, starterRules(cells ? likeliest(cells) : "Rooks", bare, cells ?? [])), bare };
}
