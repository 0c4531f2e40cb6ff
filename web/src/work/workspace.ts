// The files that the user works on.

/** Text can be edited. Anything else is kept as it came, for the library to decode. */
export type Content = string | Uint8Array;

export interface Workspace {
  /** The file that is solved. */
  main: string;
  files: Map<string, Content>;
  /** The dropped file that the rules were written for, while other starter rules are on offer. */
  bare?: string | undefined;
}

export const MOST_BYTES = 200 << 20;
const MOST_EDITED_BYTES = 4 << 20;

export function bytesOf(content: Content): Uint8Array<ArrayBuffer> {
  return typeof content === "string" ? new TextEncoder().encode(content) : (content as Uint8Array<ArrayBuffer>);
}

export function contentOf(bytes: Uint8Array): Content {
  if (bytes.length > MOST_EDITED_BYTES || bytes.includes(0)) return bytes;
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return bytes;
  }
}

export function baseName(path: string): string {
  return path.slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1);
}

/** In lower case, and that of the file inside if it is compressed. */
export function extension(name: string): string {
  return /\.([^.]+?)(\.gz)?$/.exec(name.toLowerCase())?.[1] ?? "";
}

export function stem(name: string): string {
  return name.replace(/(?<=.)\.[^.]+?(\.gz)?$/i, "");
}

export function isToml(name: string): boolean {
  return extension(name) === "toml";
}

/** Whether one of the problem files has a string that ends in this file name. */
export function mentions(files: Map<string, Content>, name: string): boolean {
  const isIn = (text: string) =>
    ['"', "'"].some((end) => [end, "/"].some((start) => text.includes(start + name + end)));
  return [...files].some(([other, text]) => other !== name && isToml(other) && typeof text === "string" && isIn(text));
}
