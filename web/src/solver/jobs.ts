// The worker's jobs, as calls of the library.

import { csvParseRows } from "d3-dsv";
import { Files, Part, type Problem, schema, type Solved } from "../../generated/gridflow_web.js";
import { bytesOf } from "../work/workspace.ts";
import type { Choice, Download, Frame, Jobs, Optima, Outline, Proof, Summary, Verdict } from "./protocol.ts";
import { MOST_VECTOR_CELLS } from "./protocol.ts";
import { rasterised, unescaped } from "./raster.ts";

/** How long a job runs if nobody stops it. */
const SECONDS = 600;
const TABLE = { rows: 300, columns: 60 };
const SVG = { type: "image/svg+xml" };
const LONGEST_TEXT = 200_000;

let problem: Problem | undefined;
let cellCount = 0;
let readingTime = 0;
let first: Solved | undefined;
let listed: Solved | undefined;

/** A job asks for a result that was lost with an earlier worker. */
export class Forgotten extends Error {}

function present<T>(value: T | undefined): T {
  if (value === undefined) throw new Forgotten();
  return value;
}

/** JavaScript's collector does not know how much of the module's memory a handle holds. */
function using<Handle extends { free(): void }, T>(handle: Handle, use: (handle: Handle) => T): T {
  const result = use(handle);
  handle.free();
  return result;
}

function chosen<T>(choice: Choice, use: (solved: Solved) => T): T {
  if (choice.optimum === 0 && !choice.shared) return use(present(first));
  return using(present(listed?.optimum(choice.optimum)), use);
}

function decoded(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes);
}

function frameOf(svg: string): Frame | null {
  const numbers = /viewBox="(\S+) (\S+) (\S+) (\S+)" data-cell="(\S+)"/.exec(svg)?.slice(1).map(Number);
  if (!numbers) return null;
  const [left = 0, top = 0, width = 0, height = 0, cell = 0] = numbers;
  return { left: -left, top: -top, width, height, cell };
}

function written(solved: Solved, form: Download, proof: boolean): Uint8Array {
  switch (form) {
    case "xlsx":
    case "csv":
      return solved.sheet(`answer.${form}`);
    case "svg":
    case "png":
      return solved.picture(Part.Whole, proof);
    case "list":
      return solved.list();
    case "json":
      return solved.json();
  }
}

export const jobs: Jobs = {
  schema,

  cells(name, bytes, sheet) {
    const files = new Files();
    files.add(name, bytes);
    return using(files, () => JSON.parse(files.cells(name, sheet, SECONDS)) as string[][]);
  },

  read(workspace) {
    const started = performance.now();
    for (const handle of [problem, first, listed]) handle?.free();
    problem = first = listed = undefined;
    const files = new Files();
    for (const [name, content] of workspace.files) files.add(name, bytesOf(content));
    const read = using(files, () => files.problem(workspace.main, SECONDS));
    problem = read;
    const outline = JSON.parse(read.outline()) as Outline;
    cellCount = outline.board ? outline.board.rows * outline.board.columns : 0;
    if (cellCount <= MOST_VECTOR_CELLS) outline.codes = read.codes();
    readingTime = performance.now() - started;
    return outline;
  },

  solve() {
    const started = performance.now();
    first = present(problem).solve(0, false, SECONDS);
    const milliseconds = readingTime + performance.now() - started;
    return { ...(JSON.parse(first.summary()) as Summary), milliseconds };
  },

  optima(most, seconds) {
    const count = (solved: Solved) => JSON.parse(solved.optima()) as Optima;
    const found = present(problem).solve(most, true, seconds);
    // A run that was cut short must not take away what an earlier one found.
    const isBetter = !listed || count(found).count >= count(listed).count;
    (isBetter ? listed : found)?.free();
    if (isBetter) listed = found;
    return count(present(listed));
  },

  async picture(choice) {
    const draw = (part: Part) => decoded(chosen(choice, (solved) => solved.picture(part, choice.proof)));
    const [board, legend] = [draw(Part.Board), draw(Part.Legend)];
    const isVector = cellCount <= MOST_VECTOR_CELLS;
    return {
      board: isVector ? new Blob([board], SVG) : await rasterised(board),
      legend: new Blob([legend], SVG),
      legendText: Array.from(legend.matchAll(/>([^<]+)<\/text>/g), ([, words = ""]) => unescaped(words)).join("; "),
      frame: isVector ? frameOf(board) : null,
    };
  },

  table(choice, form) {
    const text = decoded(chosen(choice, (solved) => written(solved, form, false)));
    const size = { rows: 0, columns: 0 };
    const cells = csvParseRows(text, (row) => {
      size.columns = Math.max(size.columns, row.length);
      return ++size.rows <= TABLE.rows ? row.slice(0, TABLE.columns) : null;
    });
    return { cells, ...size };
  },

  text(choice) {
    const text = chosen(choice, (solved) => solved.text());
    return text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}\n…` : text;
  },

  proof: () => JSON.parse(present(first).proof()) as Proof,

  async download(choice, form) {
    const bytes = chosen(choice, (solved) => written(solved, form, choice.proof));
    return form === "png" ? rasterised(decoded(bytes)) : new Blob([bytesOf(bytes)]);
  },

  verify: (name, bytes) => JSON.parse(present(problem).verify(name, bytes, SECONDS)) as Verdict,
};
