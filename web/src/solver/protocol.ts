// What the page and its worker say to each other. crates/web/src/facts.rs writes the library's part of it.

import type { Workspace } from "../work/workspace.ts";

/** One way to read a doubtful file: a top-level key, and the TOML to merge into it. */
export interface Cure {
  label: string;
  key: string;
  value: string;
}

/** Lines and columns count from 1, and columns and lengths are in code points. */
export interface Place {
  line: number;
  column: number;
  length: number;
}

/** An error or a warning. */
export interface Fault {
  /** The command's exit code. */
  exit: number;
  message: string;
  help: string | null;
  /** The help without the cures. */
  advice: string | null;
  file: string | null;
  place: Place | null;
  cures: Cure[];
  /** For an illegal answer. `count` includes the breaches that are not listed. */
  brokenRules: { rule: string; breaches: string[]; count: number }[];
}

export const REFUSED = 1;
export const BAD_INPUT = 2;
export const STOPPED = 4;

export function fault(message: string, help: string | null = null, exit = BAD_INPUT): Fault {
  return { exit, message, help, advice: help, file: null, place: null, cures: [], brokenRules: [] };
}

export const UNANSWERED = fault("stopped before there was an answer", null, STOPPED);

export type Outcome<T> = { ok: T } | { fault: Fault };

export interface Brush {
  symbol: string;
  role: string;
  weight: string;
}

export interface Board {
  rows: number;
  columns: number;
  tiles: { symbol: string; role: string; count: number }[];
  hasWeights: boolean;
  hasLabels: boolean;
}

/** A problem that has been read. */
export interface Outline {
  name: string;
  description: string | null;
  warnings: Fault[];
  brushes: Brush[];
  board: Board | null;
  /** Each cell's position in `board.tiles`, if the board is small enough to paint. */
  codes?: Uint8Array | undefined;
}

/** Above this many cells a picture is a PNG, which a browser shows at once, and cannot be painted. */
export const MOST_VECTOR_CELLS = 40_000;

export interface Progress {
  stage: string;
  value: string | null;
  bound: string | null;
}

export interface Summary {
  kind: string | null;
  status: "optimal" | "infeasible" | "unbounded" | "limit";
  value: string | null;
  bound: string | null;
  hasAnswer: boolean;
  conclusion: string;
  reason: string | null;
  /** How `expect` was missed. */
  missed: string | null;
  /** From the files to the checked answer. */
  milliseconds: number;
}

export interface Proof {
  reduction: string | null;
  whySearched: string | null;
  stats: { algorithm: string; nodes: number; edges: number } | null;
  /** The start of the certificate's JSON. */
  certificate: string | null;
}

export interface Optima {
  count: number;
  isAll: boolean;
  /** Whether it is known what all of them share. */
  isExplained: boolean;
}

/** Where the cells lie in a picture, in its pixels. */
export interface Frame {
  left: number;
  top: number;
  width: number;
  height: number;
  cell: number;
}

export interface Picture {
  board: Blob;
  legend: Blob;
  /** The legend's words, for those who cannot see it. */
  legendText: string;
  frame: Frame | null;
}

/** The top left corner of a table, and the size of the whole. */
export interface Table {
  cells: string[][];
  rows: number;
  columns: number;
}

/** Which answer is meant, and what is drawn on it. */
export interface Choice {
  optimum: number;
  proof: boolean;
  shared: boolean;
}

export type Download = "xlsx" | "csv" | "list" | "svg" | "png" | "json";

export interface Verdict {
  summary: string;
  unchecked: string[];
}

/** The worker keeps the last problem and its result, and the jobs after `solve` are about those. */
export interface Jobs {
  schema(): string;
  cells(name: string, bytes: Uint8Array, sheet: string | undefined): string[][];
  read(workspace: Workspace): Outline;
  solve(): Summary;
  optima(most: number, seconds: number): Optima;
  picture(choice: Choice): Promise<Picture>;
  table(choice: Choice, form: "csv" | "list"): Table;
  text(choice: Choice): string;
  proof(): Proof;
  download(choice: Choice, form: Download): Promise<Blob>;
  verify(name: string, bytes: Uint8Array): Verdict;
}

export interface Request {
  job: keyof Jobs;
  parameters: unknown[];
  /** An object URL. The page revokes it to stop the job. */
  lifeline: string;
}

export type Reply =
  | { type: "progress"; progress: Progress }
  | { type: "stopping" }
  | { type: "done"; outcome: Outcome<unknown>; isBroken: boolean; memory: number };
