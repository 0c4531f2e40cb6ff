import { readdirSync, readFileSync, statSync } from "node:fs";
import { join, parse } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, gridflow, project, test } from "./playground.ts";

test("the page opens on Fire Net, solved and drawn", async ({ playground, page }) => {
  await expect(page.locator("#name")).toHaveText("fire-net");
  await expect(page.locator("#board")).toBeVisible();
  expect((await playground.picture()).match(/<circle/g)).toHaveLength(5);
});

test("each example gives the native result", async ({ playground, page }) => {
  test.slow();
  const problems = ["configs/examples", "configs/models"]
    .flatMap((folder) => readdirSync(project(folder)).map((name) => project(`${folder}/${name}`)))
    .filter((path) => /\.(toml|lp|mps)$/.test(path));
  let compared = 0;
  for (const file of problems) {
    const json = gridflow("solve", file, "--format", "json");
    // A variant has no board, and so no result.
    if (json === "") continue;
    const { status, value } = JSON.parse(json) as { status: string; value: number | null };
    await playground.example(parse(file).name);
    await expect(page.locator("#answer"), file).toHaveAttribute("data-state", status);
    await expect(page.locator("#value"), file).toHaveText(String(value ?? ""));
    compared++;
  }
  expect(compared).toBeGreaterThan(40);
});

test("the gallery has every built-in variant, with a picture and a line", async ({ playground, page }) => {
  await playground.button("Gallery").click();
  const names = gridflow("variants").match(/^\S+/gm) ?? [];
  await expect(page.locator("#variants b")).toHaveText(names);
  await expect(page.locator(".card .help:empty, .card .thumbnail:not(:has(img, .listing > span))")).toHaveCount(0);
  await page.getByLabel("Search the gallery").fill("leap holes");
  await page.locator(".card:visible").click();
  await playground.shows(19);
  await page.goBack();
  await playground.shows(5);
});

test("the site is at most 2.5 MB packed", () => {
  const site = process.env.SITE ?? "";
  const files = readdirSync(site, { recursive: true, encoding: "utf8" }).map((name) => join(site, name));
  const sizes = files.filter((path) => statSync(path).isFile()).map((path) => gzipSync(readFileSync(path)).length);
  expect(files.filter((path) => path.endsWith(".brotli"))).toHaveLength(1);
  expect(sizes.reduce((a, b) => a + b)).toBeLessThanOrEqual(2_500_000);
});
