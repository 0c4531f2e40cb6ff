// Elements are built from nodes and text alone, never from markup, so users' text stays text.

type Child = Node | string | null | undefined | false;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  fill(made, ...children);
  return made;
}

export function fill(parent: Element, ...children: Child[]): void {
  parent.replaceChildren(...children.filter((child): child is Node | string => Boolean(child)));
}

export function button(label: Child[] | string, onclick: () => void, className = ""): HTMLButtonElement {
  return element("button", { type: "button", className, onclick }, ...[label].flat());
}

/** An element of index.html. */
export function part<T extends HTMLElement>(id: string, type: new () => T): T {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`index.html lacks #${id}`);
  return found;
}

export function box(id: string): HTMLElement {
  return part(id, HTMLElement);
}

/** One of the library's messages as a sentence, with its `code` set as code. */
export function prose(message: string): Child[] {
  const text = message.replace(/^[a-z](?=[a-z]*[ :,])/, (letter) => letter.toUpperCase());
  return text.split(/`([^`]*)`/).map((piece, index) => (index % 2 === 1 ? element("code", {}, piece) : piece));
}

/** Replaces an element's children. If one of its buttons had the focus, the one in the same place gets it. */
export function refill(parent: Element, ...children: Child[]): void {
  const place = [...parent.querySelectorAll("button")].findIndex((child) => child === document.activeElement);
  fill(parent, ...children);
  parent.querySelectorAll("button")[place]?.focus();
}

let toastTimer: number | undefined;

export function toast(message: string): void {
  const shown = box("toast");
  fill(shown, ...prose(message));
  clearTimeout(toastTimer);
  toastTimer = window.setTimeout(() => {
    fill(shown);
  }, 6000);
}

export function saveAs(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  element("a", { href, download: name }).click();
  setTimeout(() => {
    URL.revokeObjectURL(href);
  }, 60_000);
}
