import { deflateRawSync } from "node:zlib";
import { expect, Playground, stored, test, WEEK } from "./playground.ts";

function link(json: string): string {
  return `./#p1=${deflateRawSync(json).toString("base64url")}`;
}

test("a reload loses nothing, and nor does opening another problem", async ({ playground, page }) => {
  await playground.pick({ ...stored("tests/workbooks/rota.xlsx"), "week.toml": "size = [2, 2]" });
  await playground.shows(2);
  await playground.write("size = [7, 7] # half a thought");
  await playground.shows(7);
  await page.reload();
  await playground.shows(7);
  await expect(playground.button("rota.xlsx")).toBeVisible();

  await playground.example("knights");
  await playground.button("Gallery").click();
  await playground.button(/^week.toml/).click();
  await playground.shows(7);
  expect(await playground.text()).toBe("size = [7, 7] # half a thought");
});

test("a link holds the problem and its files, for another browser", async ({ playground, page, browser }) => {
  await playground.pick(stored("tests/workbooks/rota.xlsx"));
  await expect(playground.button("rota.xlsx")).toBeVisible();
  await playground.write(WEEK);
  await playground.settled();
  await playground.button("Share").click();
  await expect(page.getByLabel("Link")).toHaveValue(/#p1=/);
  const other = new Playground(await browser.newPage());
  await other.page.goto(await page.getByLabel("Link").inputValue());
  await other.shows(12.3);
  expect(await other.text()).toBe(await playground.text());
  await other.write("size = [9, 9]");
  await other.shows(9);
  await other.page.reload();
  await other.shows(9);
  await other.page.close();
});

test("a link of the first release opens", async ({ playground, page }) => {
  await page.goto("./#p1=i45WStQryc_NUdJRKs6sSlWwVYg20VEwiVWKjQUA");
  await playground.shows(4);
});

test("a damaged link, or one that unpacks without end, is refused", async ({ playground, page }) => {
  const huge = JSON.stringify([["a.toml", " ".repeat(20 << 20)]]);
  for (const address of ["./#p1=AAAA", link("[[1, 2]]"), link(huge)]) {
    await page.goto("about:blank");
    await page.goto(address);
    await expect(page.locator("#toast")).toContainText("damaged");
    await playground.shows(5);
  }
});

test("users' text stays text", async ({ playground, page }) => {
  const markup = "<img id=planted src=x>";
  const problem = `name = "${markup}"\ndescription = "${markup}"\nboard-file = "${markup}.csv"`;
  const sheet = `Name,${markup},=1+1\n${markup},1,2\nBen,3,1\n`;
  await page.goto(
    link(
      JSON.stringify([
        [`${markup}.toml`, problem],
        [`${markup}.csv`, sheet],
      ]),
    ),
  );
  await expect(page.locator("#description")).toHaveText(markup);
  expect(await playground.picture()).toContain("&lt;img id=planted");
  await playground.button("Table").click();
  await expect(page.locator("thead").first()).toContainText(`${markup}=1+1`);
  await playground.write(`"${markup}" = 1`);
  await expect(page.locator("#faults")).toContainText(markup);
  await playground.button("Gallery").click();
  await expect(page.locator("#own")).toContainText(markup);
  await expect(page.locator("#planted")).toHaveCount(0);
  await expect(page.locator("meta[http-equiv]")).toHaveAttribute(
    "content",
    /^default-src 'none'; script-src 'self' 'wasm-unsafe-eval';/,
  );
});
