// Changes to single keys of a TOML text, which leave its comments and layout alone.
// They throw if the text is not TOML.

import { type AST, getStaticTOMLValue, parseTOML } from "toml-eslint-parser";

type Path = readonly (string | number)[];
type Holder = AST.TOMLTopLevelTable | AST.TOMLTable | AST.TOMLInlineTable;

export interface Entry {
  path: Path;
  node: AST.TOMLKeyValue;
}

/** Every key with a value, and everything that holds keys. */
export function outline(text: string): { entries: Entry[]; holders: { path: Path; node: Holder }[] } {
  const found: ReturnType<typeof outline> = { entries: [], holders: [] };
  const visit = (node: Holder | AST.TOMLContentNode, path: Path): void => {
    if (node.type === "TOMLValue") return;
    if (node.type === "TOMLArray") {
      for (const [index, element] of node.elements.entries()) visit(element, [...path, index]);
      return;
    }
    found.holders.push({ path, node });
    for (const child of node.body) {
      if (child.type === "TOMLTable") {
        visit(child, child.resolvedKey);
      } else {
        const inner = [...path, ...getStaticTOMLValue(child.key)];
        found.entries.push({ path: inner, node: child });
        visit(child.value, inner);
      }
    }
  };
  visit(parseTOML(text, { tomlVersion: "1.1" }).body[0], []);
  return found;
}

function startsWith(path: Path, start: Path): boolean {
  return start.every((part, index) => path[index] === part);
}

export function find(text: string, ...path: Path): AST.TOMLContentNode | undefined {
  return outline(text).entries.find((entry) => entry.path.length === path.length && startsWith(entry.path, path))?.node
    .value;
}

export function findString(text: string, ...path: Path): string | undefined {
  const node = find(text, ...path);
  return node?.type === "TOMLValue" && node.kind === "string" ? node.value : undefined;
}

export function quoted(text: string): string {
  return JSON.stringify(text).replaceAll("\x7f", "\\u007f");
}

export function keyText(key: string | number): string {
  return /^[\w-]+$/.test(String(key)) ? String(key) : quoted(String(key));
}

export function source(text: string, node: AST.TOMLNode): string {
  return text.slice(...node.range);
}

export function splice(text: string, [from, to]: readonly [number, number], insert: string): string {
  return text.slice(0, from) + insert + text.slice(to);
}

function lineEnd(text: string, position: number): number {
  const end = text.indexOf("\n", position);
  return end < 0 ? text.length : end;
}

/** Removes a key, whether it has a line, dotted keys or tables of its own. */
export function remove(text: string, ...key: Path): string {
  const { entries, holders } = outline(text);
  const isAbove = (parent: AST.TOMLNode) =>
    parent.type === "TOMLTopLevelTable" || (parent.type === "TOMLTable" && !startsWith(parent.resolvedKey, key));
  const nodes = [...entries, ...holders]
    .filter(({ path, node }) => startsWith(path, key) && isAbove(node.parent))
    .map(({ node }) => node.range)
    .sort(([a], [b]) => b - a);
  return nodes.reduce((rest, [from, to]) => splice(rest, [from, lineEnd(rest, to) + 1], ""), text);
}

/** Gives a key this value, which is TOML text. */
export function set(text: string, path: readonly string[], value: string): string {
  const old = find(text, ...path);
  if (old) return splice(text, old.range, value);
  text = remove(text, ...path);

  const { entries, holders } = outline(text);
  const holder = holders
    .filter((candidate) => candidate.path.length < path.length && startsWith(path, candidate.path))
    .reduce((a, b) => (b.path.length > a.path.length ? b : a));
  const rest = path.slice(holder.path.length).map(keyText);
  const hasSiblings = entries.some((entry) => startsWith(entry.path, path.slice(0, holder.path.length + 1)));
  const nested = (inner: string, key: string) => `${key} = { ${inner} }`;
  const line = hasSiblings
    ? `${rest.join(".")} = ${value}`
    : rest.slice(0, -1).reduceRight(nested, `${String(rest.at(-1))} = ${value}`);

  const last = holder.node.body.findLast((child) => child.type === "TOMLKeyValue");
  if (holder.node.type === "TOMLInlineTable") {
    return last
      ? splice(text, [last.range[1], last.range[1]], `, ${line}`)
      : splice(text, holder.node.range, `{ ${line} }`);
  }
  const before = last ?? (holder.node.type === "TOMLTable" ? holder.node.key : undefined);
  if (!before) return `${line}\n${text}`;
  const end = lineEnd(text, before.range[1]);
  return splice(text, [end, end], `\n${line}`);
}

/** As `Cure::value` says: tables merge entry by entry, a list inside one is appended, and anything else replaces. */
export function merge(text: string, key: string, value: string): string {
  const stated = `value = ${value}`;
  const mergeNode = (into: string, path: string[], node: AST.TOMLContentNode): string => {
    const old = find(into, ...path);
    if (node.type === "TOMLInlineTable" && (old === undefined || old.type === "TOMLInlineTable")) {
      const entry = (merged: string, child: AST.TOMLKeyValue) =>
        mergeNode(merged, [...path, ...getStaticTOMLValue(child.key)], child.value);
      return node.body.reduce(entry, into);
    }
    if (path.length > 1 && node.type === "TOMLArray" && old?.type === "TOMLArray") {
      const items = [
        ...old.elements.map((item) => source(into, item)),
        ...node.elements.map((item) => source(stated, item)),
      ];
      return set(into, path, `[${[...new Set(items)].join(", ")}]`);
    }
    return set(into, path, source(stated, node));
  };
  const node = find(stated, "value");
  return node ? mergeNode(text, key.split("."), node) : text;
}
