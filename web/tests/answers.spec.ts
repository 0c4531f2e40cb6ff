import { expect, test } from "./playground.ts";

test("the answer is a table too, and the proof is on a switch", async ({ playground, page }) => {
  const plain = await playground.picture();
  await page.getByLabel("Reduction and proof").check();
  await expect(page.locator("#reduction")).toContainText(/Reduction.*nodes.*cover/s);
  expect(await playground.picture()).not.toBe(plain);

  await playground.example("depots");
  await playground.button("Table").click();
  await expect(page.locator("table").first().locator("tr").last().locator("th, td")).toHaveText([
    "Total",
    "20",
    "30",
    "25",
    "15",
    "90",
  ]);
});

test("optima are stepped through, and a unique one is called so", async ({ playground, page }) => {
  await playground.write("size = [3, 3]");
  await playground.shows(3);
  const pictures = new Set<string>();
  for (let position = 1; position <= 6; position++) {
    await expect(page.locator("#position")).toHaveText(`Optimum ${position} of 6`);
    await expect.poll(async () => pictures.add(await playground.picture()).size).toBe(position);
    await playground.button("Next optimum").click();
  }
  await playground.write("weights = [[1, 5], [4, 1]]");
  await expect(page.locator("#position")).toHaveText("The solution is unique");
});

test("an infeasible problem shows its conflict", async ({ playground, page }) => {
  await playground.example("short-staffed");
  await expect(playground.badge).toHaveText("Infeasible");
  await expect(page.locator("#conclusion")).toContainText(/Mon.*Tue.*Wed/s);
  await expect(page.locator("#board")).toBeVisible();
});

/** Knights and kings at once, on random weights: far too much to prove. */
function hardProblem(): string {
  let seed = 1;
  const row = () => Array.from({ length: 40 }, () => 1 + ((seed = (seed * 48271) % 2147483647) % 9));
  const moves = "[[1, 2], [2, 1], [1, -2], [2, -1], [0, 1], [1, 0], [1, 1], [1, -1], [0, 3], [3, 0]]";
  return `moves = ${moves}\nweights = ${JSON.stringify(Array.from({ length: 40 }, row))}`;
}

test("a long search shows its value and bound, and Stop keeps the best answer", async ({ playground, page }) => {
  await playground.write(hardProblem());
  await expect(page.locator("#conclusion")).toContainText(/best value so far is \d+; no answer is better than \d+/);
  const seen = Number(await page.locator("#value").textContent());
  await playground.button("Stop").click();
  await playground.settled();
  await expect(playground.badge).toHaveText("Stopped");
  const { value, cells } = JSON.parse((await playground.download("Result with its proof .json")).bytes.toString()) as {
    value: number;
    cells: unknown[];
  };
  expect(value).toBeGreaterThanOrEqual(seen);
  expect((await playground.picture()).match(/<circle/g)).toHaveLength(cells.length);
});

test("typing replaces a search that is under way", async ({ playground }) => {
  await playground.write(hardProblem());
  await expect(playground.badge).toHaveText("Searching…");
  await playground.write("size = [2, 2]");
  await playground.shows(2);
});

test("a problem too large for the browser is refused, and the page goes on", async ({ playground, page }) => {
  for (const [text, message] of [
    ['size = [20000, 20000]\nvariant = "knights"', "too large for the browser"],
    // Its number of cells is 0 in 32 bits.
    ["size = [65536, 65536]", "500"],
  ] as const) {
    await playground.write(text);
    await expect(page.locator(".notice.error")).toContainText(message, { timeout: 120_000 });
    await playground.write("size = [2, 2]");
    await playground.shows(2);
  }
});

test("a PNG looks like the SVG, and a large board is shown as one", async ({ playground, page }) => {
  await playground.example("ward");
  await page.getByLabel("Reduction and proof").check();
  const address = async (type: string, item: string) =>
    `data:image/${type};base64,${(await playground.download(item)).bytes.toString("base64")}`;
  const pictures = [await address("png", "Picture .png"), await address("svg+xml", "Picture .svg")];
  const shareThatDiffers = await page.evaluate(async (sources) => {
    const images = sources.map((src) => Object.assign(new Image(), { src }));
    await Promise.all(images.map((image) => image.decode()));
    // Both are shrunk, since their edges are smoothed in different ways.
    const [png = [], svg = []] = images.map((image) => {
      const pen = new OffscreenCanvas(60, 60).getContext("2d");
      if (pen) pen.imageSmoothingQuality = "high";
      const full = new OffscreenCanvas(image.width, image.height);
      full.getContext("2d")?.drawImage(image, 0, 0);
      pen?.drawImage(full, 0, 0, 60, 60);
      return [...(pen?.getImageData(0, 0, 60, 60).data ?? [])];
    });
    return png.filter((value, index) => Math.abs(value - (svg[index] ?? 0)) > 40).length / png.length;
  }, pictures);
  expect(shareThatDiffers).toBeLessThan(0.005);

  await playground.write("size = [300, 300]");
  await playground.shows(300);
  expect(await playground.picture()).toMatch(/^.PNG/);
});
