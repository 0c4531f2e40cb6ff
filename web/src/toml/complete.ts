// Completes keys and values from the JSON Schema of problem files.

import type { Completion, CompletionContext, CompletionResult } from "@codemirror/autocomplete";

export interface Schema {
  $ref?: string;
  $defs?: Record<string, Schema>;
  anyOf?: Schema[];
  oneOf?: Schema[];
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  items?: Schema;
  enum?: unknown[];
  examples?: unknown[];
  const?: unknown;
  type?: string | string[];
  description?: string;
}

/** A string, which may lack its end; a comment; a bare word; or a sign. */
const TOKEN =
  /'''[^]*?(?:'{3,5}|$)|"""(?:\\[^]|[^])*?(?:"{3,5}|$)|'[^'\n]*'?|"(?:\\.|[^"\n])*"?|#.*|[\w-]+|[\n=,[\]{}]/g;

/** A table, an inline table or a list that the cursor is in. */
interface Level {
  path: string[];
  isList: boolean;
  key: string[];
  isValue: boolean;
}

/** Text that is being typed is seldom TOML, so this follows the signs and asks for nothing more. */
function position(before: string): { path: string[]; wants: "key" | "table" | "value" } {
  const fresh = (path: string[], isList = false): Level => ({ path, isList, key: [], isValue: isList });
  const outer: Level[] = [];
  let level = fresh([]);
  let isHeader = false;
  for (const [token] of before.matchAll(TOKEN)) {
    if (token === "\n") {
      if (outer.length === 0) level = fresh(isHeader ? level.key : level.path);
      isHeader = false;
    } else if (token === "[" && outer.length === 0 && !level.isValue) {
      isHeader = true;
      level = fresh([]);
    } else if (token === "[" || token === "{") {
      outer.push(level);
      level = fresh([...level.path, ...level.key], token === "[");
    } else if (token === "]" || token === "}") {
      level = outer.pop() ?? level;
    } else if (token === ",") {
      level = fresh(level.path, level.isList);
    } else if (token === "=") {
      level.isValue = true;
    } else if (!level.isValue && !token.startsWith("#")) {
      level.key.push(token.replace(/^["']|["']$/g, ""));
    }
  }
  return { path: [...level.path, ...level.key], wants: level.isValue ? "value" : isHeader ? "table" : "key" };
}

/** All that a value may be. A list counts as its items. */
function forms(root: Schema, schema: Schema, seen = new Set<Schema>()): Schema[] {
  if (seen.has(schema)) return [];
  seen.add(schema);
  const named = root.$defs?.[schema.$ref?.split("/").pop() ?? ""];
  const inner = [named, schema.items, ...(schema.anyOf ?? []), ...(schema.oneOf ?? [])];
  return [schema, ...inner.flatMap((form) => (form ? forms(root, form, seen) : []))];
}

function formsAt(root: Schema, path: string[]): Schema[] {
  const step = (found: Schema[], key: string) =>
    found.flatMap((form) => {
      const inner =
        form.properties && Object.hasOwn(form.properties, key) ? form.properties[key] : form.additionalProperties;
      return typeof inner === "object" ? forms(root, inner) : [];
    });
  return path.reduce(step, forms(root, root));
}

export function complete(root: Schema, context: CompletionContext): CompletionResult | null {
  const before = context.state.sliceDoc(0, context.pos);
  const last = [...before.matchAll(TOKEN)].pop();
  const typed = last && last.index + last[0].length === before.length && /^[\w"'#-]/.test(last[0]) ? last[0] : "";
  const [, quote, word] = /^(["']?)([\w-]*)$/.exec(typed) ?? [];
  if (word === undefined || (typed === "" && !context.explicit)) return null;

  const { path, wants } = position(before.slice(0, before.length - typed.length));
  const rest = context.state.sliceDoc(context.pos, context.state.doc.lineAt(context.pos).to);
  const options = new Map<string, Completion>();
  const offer = (label: string, apply: string, type: string, info: string | undefined) =>
    options.set(label, { label, apply, type, ...(info === undefined ? {} : { info }) });
  for (const form of formsAt(root, path)) {
    if (wants !== "value") {
      const sign = wants === "key" && !/^\s*=/.test(rest) ? " = " : "";
      for (const [key, inner] of Object.entries(form.properties ?? {}))
        offer(key, key + sign, "property", inner.description);
      continue;
    }
    for (const value of [form.const, ...(form.enum ?? []), ...(form.examples ?? [])]) {
      if (typeof value !== "string") continue;
      const text = quote ? value + (rest.startsWith(quote) ? "" : quote) : `"${value}"`;
      offer(value, text, "enum", form.const === undefined ? undefined : form.description);
    }
    if (!quote && [form.type].flat().includes("boolean")) {
      for (const truth of ["true", "false"]) offer(truth, truth, "keyword", undefined);
    }
  }
  return { from: context.pos - word.length, options: [...options.values()], validFor: /^[\w-]*$/ };
}
