// First rules for files that come without any. They are guesses, so they are written out for the user to change.

import { find, keyText, quoted, set, source } from "../toml/edit.ts";
import { extension, stem } from "./workspace.ts";

export const SHEET_STARTERS = ["Rota", "Assignment", "Transport plan"] as const;
export const BOARD_STARTERS = ["Rooks", "Knights", "Dominoes", "Rectangles"] as const;
export type Starter = (typeof SHEET_STARTERS)[number] | (typeof BOARD_STARTERS)[number];

const SUPPLY = /\b(supply|stock|available)\b/i;
const DEMAND = /\b(demand|orders?|ordered)\b/i;
const MOST = /\b(max|maximum|most|limit|capacity|supply)\b/i;
const LEAST = /\b(min|minimum|least)\b/i;
const NEEDED = /\b(needed|needs?|required|staff|demand)\b/i;
const RANKED = /\b(1st|first|choice|preference|wish)\b/i;
const SHIFT =
  /\b(mon|tues?|wed(nes)?|thu(rs)?|fri|sat(ur)?|sun)(day)?\b|\b(early|late|night|shift)\b|^\d{4}-\d\d-\d\d/i;

export function isSheet(name: string): boolean {
  return ["csv", "tsv", "xlsx", "xlsm", "xls", "ods"].includes(extension(name));
}

/** The words along a sheet's top and down its left side. */
interface Names {
  columns: string[];
  rows: string[];
}

function namesIn(cells: string[][]): Names {
  const filled = cells.slice(0, 10).map((row) => row.filter((cell) => cell !== "").length);
  // Titles and upper headings fill fewer cells than the header, which may lack only its corner.
  const header = filled.findIndex((count) => count > 1 && count >= Math.max(...filled) - 1);
  const left = Math.max(0, cells[header + 1]?.findIndex((cell) => cell !== "") ?? 0);
  const isWord = (cell: string) => /\p{L}|^\d{4}-/u.test(cell);
  return {
    columns: (cells[header] ?? []).slice(left + 1).filter(isWord),
    rows: cells
      .slice(header + 1)
      .map((row) => row[left] ?? "")
      .filter(isWord),
  };
}

function named(names: string[], ...patterns: RegExp[]): string | undefined {
  return patterns.map((pattern) => names.find((name) => pattern.test(name))).find((name) => name !== undefined);
}

export function likeliest(cells: string[][]): Starter {
  const { columns, rows } = namesIn(cells);
  // A rank is a cost, and a rota would favour the highest.
  if (named(columns, RANKED) !== undefined) return "Assignment";
  if (named(columns, SHIFT) !== undefined) return "Rota";
  if (named(columns, SUPPLY, MOST) !== undefined && named(rows, DEMAND) !== undefined) return "Transport plan";
  return (named(columns, MOST) ?? named(rows, NEEDED)) === undefined ? "Assignment" : "Rota";
}

function family(along: string, quotas: Record<string, string | number | undefined>, more = ""): string {
  const value = (quota: string | number) => (typeof quota === "string" ? quoted(quota) : quota);
  const stated = Object.entries(quotas).map(([key, quota]) =>
    quota === undefined ? "" : `, ${key} = ${value(quota)}`,
  );
  return `  { along = "${along}"${stated.join("")}${more} },`;
}

function examples(names: string[], ...taken: (string | undefined)[]): string {
  const rest = names.filter((name) => !taken.includes(name));
  const shown = rest.slice(0, 2).map((name) => quoted(name.slice(0, 30)).slice(1, -1));
  return rest.length === 0 ? "" : ` (${shown.join(", ")}${rest.length > 2 ? ", …" : ""})`;
}

function rota({ columns, rows }: Names): string[] {
  const [most, least, needed] = [named(columns, MOST), named(columns, LEAST), named(rows, NEEDED, LEAST)];
  return [
    "lines = [",
    `  # How many shifts each person${examples(rows, needed)} works`,
    family("row", { min: least, max: most ?? "any" }, ", even = true"),
    `  # How many people each shift${examples(columns, most, least)} needs`,
    family("column", { min: needed ?? 1, max: needed ?? 1 }),
    "]",
    "# Share the work evenly, then favour high numbers.",
    '# If they are costs, write "lightest" instead.',
    'goal = ["even", "heaviest"]',
  ];
}

function assignment({ columns, rows }: Names): string[] {
  const [most, places] = [named(columns, MOST), named(rows, MOST, NEEDED)];
  return [
    "lines = [",
    `  # How many each row${examples(rows, places)} gets`,
    family("row", { max: most ?? 1 }),
    `  # How many each column${examples(columns, most)} takes`,
    family("column", { max: places ?? 1 }),
    "]",
    "# Assign as many as fit, at the least total.",
    '# If high numbers are good, write "heaviest" instead.',
    'goal = ["most", "lightest"]',
  ];
}

function transport({ columns, rows }: Names): string[] {
  const supply = named(columns, SUPPLY, MOST) ?? columns.at(-1) ?? "Supply";
  const demand = named(rows, DEMAND, NEEDED) ?? rows.at(-1) ?? "Demand";
  return [
    'variant = "transport"',
    "lines = [",
    `  # What each source${examples(rows, demand)} can send`,
    family("row", { max: supply }),
    `  # What each destination${examples(columns, supply)} must get`,
    family("column", { min: demand, max: demand }),
    "]",
  ];
}

/** `earlier` is the problem that this one replaces. What it says about reading the file still holds. */
export function starterRules(starter: Starter, file: string, cells: string[][], earlier = ""): string {
  const forSheet = { Rota: rota, Assignment: assignment, "Transport plan": transport }[starter as string];
  const rules = forSheet?.(namesIn(cells)) ?? [`variant = "${starter.toLowerCase()}"`];
  let text = `board-file = ${quoted(file)}`;
  for (const key of ["read", "tiles"]) {
    const node = find(earlier, key);
    if (node) text = set(text, [key], source(earlier, node));
  }
  return [text, ...rules, ""].join("\n");
}

/** A model that has every sheet as its data, and picks one record of the first. */
export function starterModel(sheets: Map<string, string[][]>): string {
  const names = new Set<string>();
  const data = [...sheets].flatMap(([file, cells]) => {
    let name = stem(file)
      .toLowerCase()
      .replace(/[^a-z0-9]+/g, "_")
      .replace(/^(?![a-z])/, "table_");
    while (names.has(name)) name += "_";
    names.add(name);
    const headings = (cells.find((row) => row.filter((cell) => cell !== "").length > 1) ?? cells[0] ?? []).slice(0, 20);
    return [`# Its records have ${headings.map(keyText).join(", ")}`, `${name} = { file = ${quoted(file)} }`];
  });
  const [first = ""] = names;
  return [
    'goal = "maximize sum(pick)"',
    "",
    "[data]",
    ...data,
    "",
    "[variables]",
    `pick = "binary for record in ${first}"`,
    "",
    "[rules]",
    'few = "sum(pick) <= 1"',
    "",
  ].join("\n");
}
