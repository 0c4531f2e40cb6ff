// The page as the tests use it. Every test also fails on an uncaught error, a refusal by the content security
// policy, or a request to another origin.

import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { test as base, expect, type Locator, type Page } from "@playwright/test";

export { expect };

export function project(path: string): string {
  return fileURLToPath(new URL(`../../${path}`, import.meta.url));
}

/** What the native command prints. */
export function gridflow(...parameters: string[]): string {
  const run = spawnSync(process.env.GRIDFLOW ?? "gridflow", parameters, { encoding: "utf8", maxBuffer: 1 << 28 });
  if (run.error) throw run.error;
  return run.stdout;
}

export type Files = Record<string, string | Buffer>;

export function stored(...paths: string[]): Files {
  return Object.fromEntries(paths.map((path) => [basename(path), readFileSync(project(path))]));
}

/** Rules for tests/workbooks/rota.xlsx. */
export const WEEK = `board-file = "rota.xlsx"
lines = [{ along = "row", min = "Max shifts", max = { "Zoë" = 2 } }, "column"]
read = { header = 2, ignore = ["Notes"] }`;

export class Playground {
  readonly page: Page;
  readonly editor: Locator;
  readonly badge: Locator;

  constructor(page: Page) {
    this.page = page;
    this.editor = page.locator(".cm-content");
    this.badge = page.locator("#badge");
  }

  button(name: string | RegExp): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  async settled(): Promise<void> {
    await expect(this.page.locator("#answer")).toHaveAttribute("aria-busy", "false");
  }

  async shows(value: string | number): Promise<void> {
    await this.settled();
    await expect(this.page.locator("#value")).toHaveText(String(value));
    await expect(this.badge).toHaveText("Optimal");
  }

  async example(name: string): Promise<void> {
    await this.page.goto(`./#example=${name}`);
    await expect(this.page).toHaveTitle(`${name} · gridflow playground`);
    await this.settled();
  }

  async text(): Promise<string> {
    return (await this.editor.locator(".cm-line").allTextContents()).join("\n");
  }

  async write(text: string): Promise<void> {
    await this.editor.focus();
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.page.keyboard.insertText(text);
  }

  async pick(files: Files, button = "Open…"): Promise<void> {
    const chooser = this.page.waitForEvent("filechooser");
    await this.button(button).click();
    const picked = Object.entries(files).map(([name, content]) => ({
      name,
      mimeType: "",
      buffer: Buffer.from(content),
    }));
    await (await chooser).setFiles(picked);
  }

  async drop(files: Files, target = ".cm-content"): Promise<void> {
    const contents = Object.entries(files).map(([name, content]) => [name, [...Buffer.from(content)]] as const);
    const dataTransfer = await this.page.evaluateHandle((entries) => {
      const transfer = new DataTransfer();
      for (const [name, bytes] of entries) transfer.items.add(new File([new Uint8Array(bytes)], name));
      return transfer;
    }, contents);
    await this.page.dispatchEvent(target, "drop", { dataTransfer });
  }

  async download(item: string): Promise<{ name: string; bytes: Buffer }> {
    await this.button("Download").click();
    const started = this.page.waitForEvent("download");
    await this.button(item).click();
    const download = await started;
    return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
  }

  /** Presses on the first cell, and drags over the others. */
  async paint(...cells: [number, number][]): Promise<void> {
    const surface = this.page.locator("#surface");
    await surface.scrollIntoViewIfNeeded();
    const { x, y, width } = (await surface.boundingBox()) ?? { x: 0, y: 0, width: 0 };
    const side = width / Number(await this.page.getByLabel("Columns").inputValue());
    for (const [index, [row, column]] of cells.entries()) {
      await this.page.mouse.move(x + (column + 0.5) * side, y + (row + 0.5) * side);
      if (index === 0) await this.page.mouse.down();
    }
    await this.page.mouse.up();
  }

  /** The SVG of the board that is shown. */
  picture(): Promise<string> {
    return this.page.locator("#board").evaluate(async (image: HTMLImageElement) => (await fetch(image.src)).text());
  }
}

export const test = base.extend<{ playground: Playground }>({
  playground: async ({ page, context, baseURL }, use) => {
    const faults: string[] = [];
    const { origin } = new URL(baseURL ?? "");
    context.on("weberror", (error) => faults.push(String(error.error())));
    context.on("console", (line) => line.text().includes("Content Security Policy") && faults.push(line.text()));
    context.on("request", (request) => new URL(request.url()).origin !== origin && faults.push(request.url()));
    const playground = new Playground(page);
    await page.goto("./");
    await playground.shows(5);
    await use(playground);
    expect(faults).toEqual([]);
  },
});
