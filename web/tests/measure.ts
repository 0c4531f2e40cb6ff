// `scripts/check-playground measure` prints the figures of docs/performance.md, and takes the README's screenshot.

import { writeFileSync } from "node:fs";
import { expect, gridflow, project, test } from "./playground.ts";

const RUNS = 7;

function median(numbers: number[]): number {
  return numbers.sort((a, b) => a - b)[numbers.length >> 1] ?? NaN;
}

test("speed", async ({ playground, page }, { outputDir }) => {
  const board = gridflow("generate", "--size", "1000", "--format", "toml", "--walls", "0.2", "--seed", "1");
  const file = `${outputDir}.toml`;
  writeFileSync(file, board);
  const times = { native: [] as number[], browser: [] as number[], opening: [] as number[] };
  for (let run = 0; run < RUNS; run++) {
    const json = gridflow("solve", file, "--format", "json", "--stats", "--threads", "1");
    const { value, stats } = JSON.parse(json) as { value: number; stats: { seconds: Record<string, number> } };
    times.native.push(1000 * Object.values(stats.seconds).reduce((a, b) => a + b));

    // A new page each time, so that each solve is a worker's first large one.
    await page.goto("about:blank");
    await page.goto("./");
    await page.waitForSelector("#answer[aria-busy=false]");
    times.opening.push(await page.evaluate(() => performance.now()));
    await playground.pick({ "rooks.toml": board });
    await playground.shows(value);
    times.browser.push(Number(await page.locator("#time").getAttribute("data-milliseconds")));
  }
  const [native, browser] = [median(times.native), median(times.browser)];
  console.log(`Rooks on 1000 × 1000, read to checked answer: ${native.toFixed(0)} ms native on one thread,`);
  console.log(`${browser.toFixed(0)} ms in the browser, ${(browser / native).toFixed(2)} times as long.`);
  console.log(`From loopback, Fire Net is drawn ${median(times.opening).toFixed(0)} ms after the page is asked for.`);
});

test("screenshot", async ({ playground, page }) => {
  await playground.example("base-walls");
  await expect(page.locator("#position")).not.toBeEmpty();
  await page.screenshot({ path: project("docs/playground.png") });
});
