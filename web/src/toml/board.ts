// The board in a problem file, as rows of symbols that can be painted and resized.

import type { AST } from "toml-eslint-parser";
import type { Outline } from "../solver/protocol.ts";
import { find, outline, quoted, remove, set, source, splice } from "./edit.ts";

export type Grid = string[][];

const USUAL_SYMBOLS: Record<string, string> = { wall: "#", gap: "~", fixed: "R", source: "S", sink: "T" };
/** The keys that may have a number for each cell, and what a new cell gets. */
const PER_CELL = { weights: "1", capacity: "1", demand: "0" };

const segmenter = new Intl.Segmenter();

export function symbols(line: string): string[] {
  return Array.from(segmenter.segment(line), ({ segment }) => segment).filter((symbol) => symbol.trim() !== "");
}

function linesOf(node: AST.TOMLContentNode): string[] {
  if (node.type === "TOMLArray") return node.elements.flatMap(linesOf);
  const text = node.type === "TOMLValue" && node.kind === "string" ? node.value : "";
  return text.split("\n").filter((line) => line.trim() !== "");
}

function drawingOf(node: AST.TOMLContentNode): Grid | undefined {
  const grid = linesOf(node).map(symbols);
  return grid.length > 0 && grid.every((row) => row.length === grid[0]?.length) ? grid : undefined;
}

/** The TOML of a drawing, in the style of the one that it replaces. */
function drawingText(grid: Grid, old?: AST.TOMLContentNode): string {
  const isSpaced = old !== undefined && /\S \S/.test(linesOf(old)[0] ?? "");
  const rows = grid.map((row) => row.join(isSpaced ? " " : ""));
  if (old?.type !== "TOMLArray" && !rows.some((row) => row.includes("'''"))) return `'''\n${rows.join("\n")}\n'''`;
  const isOneLine = old !== undefined && old.loc.start.line === old.loc.end.line;
  return isOneLine ? `[${rows.map(quoted).join(", ")}]` : `[\n${rows.map((row) => `  ${quoted(row)},\n`).join("")}]`;
}

export function isFromFile(text: string): boolean {
  return /^\s*board-file/m.test(text);
}

/** Why this problem's board cannot be written into its text, if it cannot. */
export function obstacle(text: string, { board, codes }: Outline): string | undefined {
  if (!codes) return "This board is too large to paint.";
  const isSheet = board?.hasLabels || (board?.hasWeights && isFromFile(text));
  return isSheet ? "This board is a sheet: edit its file to change it." : undefined;
}

/** The board that is drawn in the text, or else the one that the library has read, if that is up to date. */
export function readGrid(text: string, read: Outline | undefined): Grid | undefined {
  const node = find(text, "board");
  const drawn = node && drawingOf(node);
  if (drawn || !read?.board || !read.codes) return drawn;
  const { board, codes, brushes } = read;
  // A map has symbols that mean something else, or nothing, in a problem file.
  const written = board.tiles.map(({ symbol, role }) =>
    symbols(symbol).length === 1 && brushes.some((brush) => brush.symbol === symbol && brush.role === role)
      ? symbol
      : (USUAL_SYMBOLS[role] ?? "."),
  );
  const row = (index: number) => codes.subarray(index * board.columns, (index + 1) * board.columns);
  return Array.from({ length: board.rows }, (_, index) => Array.from(row(index), (code) => written[code] ?? "."));
}

/** Draws the board in the text, in place of whatever gave it before. */
export function writeGrid(text: string, grid: Grid): string {
  const old = outline(text).entries.find(({ path }) => ["board", "size", "board-file"].includes(path.join(".")));
  if (!old) return set(text, ["board"], drawingText(grid));
  const key = old.path[0];
  const drawn = splice(
    text,
    old.node.range,
    `board = ${drawingText(grid, key === "board" ? old.node.value : undefined)}`,
  );
  return key === "board-file" && !find(drawn, "weights-file") ? remove(drawn, "read") : drawn;
}

function resized(grid: Grid, rows: number, columns: number, fill: (row: number, column: number) => string): Grid {
  return Array.from({ length: rows }, (_, row) =>
    Array.from({ length: columns }, (_, column) => grid[row]?.[column] ?? fill(row, column)),
  );
}

/** Cuts or pads the board at the bottom and the right, and with it each table or drawing of its cells. */
export function resize(text: string, grid: Grid, rows: number, columns: number, blank: string): string {
  if (find(text, "size")) {
    text = set(text, ["size"], `[${rows}, ${columns}]`);
  } else if (find(text, "board") ?? find(text, "board-file")) {
    const board = resized(grid, rows, columns, () => blank);
    text = writeGrid(text, board);
  }
  for (const [key, filler] of Object.entries(PER_CELL)) {
    const node = find(text, key);
    if (node?.type !== "TOMLArray") continue;
    const old = node.elements.map((row) =>
      row.type === "TOMLArray" ? row.elements.map((cell) => source(text, cell)) : [],
    );
    const lines = resized(old, rows, columns, () => filler).map((row) => `  [${row.join(", ")}],\n`);
    text = splice(text, node.range, `[\n${lines.join("")}]`);
  }
  // From the last to the first, so that the places of the others hold.
  for (const { path, node } of outline(text).entries.reverse()) {
    const old = path[0] === "lines" && path.at(-1) === "regions" ? drawingOf(node.value) : undefined;
    if (!old) continue;
    const nearest = (row: number, column: number) => {
      const line = old[Math.min(row, old.length - 1)] ?? [];
      return line[Math.min(column, line.length - 1)] ?? "";
    };
    text = splice(text, node.value.range, drawingText(resized(old, rows, columns, nearest), node.value));
  }
  return text;
}
