import { expect, test } from "./playground.ts";

test("the text is solved as it is typed, and an error is marked with its help", async ({ playground, page }) => {
  await playground.write('size = [3, 3]\nvariant = "knights"');
  await playground.shows(5);
  await playground.write('tiles = { "🌲" = "wal" }\nsize = [3, 3]');
  await expect(page.locator(".cm-lintRange-error")).toHaveText('"wal"');
  await expect(page.locator("#faults")).toContainText("Did you mean wall?");
  await playground.write("size = [3, 3]");
  await playground.shows(3);
  await expect(page.locator("#faults .notice, .cm-lintRange-error")).toHaveCount(0);
});

test("keys and values complete from the schema", async ({ playground, page }) => {
  const take = async (typed: string, option: string) => {
    await page.keyboard.type(typed);
    await page.getByRole("option", { name: option, exact: true }).click();
  };
  await playground.write("size = [2, 4]\n");
  await take("lin", "lines");
  await take("[{ alo", "along");
  await take('"col', "column");
  await page.keyboard.type(" }]");
  expect(await playground.text()).toBe('size = [2, 4]\nlines = [{ along = "column" }]');
  await playground.shows(4);
});

test("painting changes the text and the picture, and a stroke is undone as one", async ({ playground }) => {
  const [text, picture] = [await playground.text(), await playground.picture()];
  await playground.paint([3, 0], [3, 3], [1, 3]);
  expect(await playground.text()).toContain(".X..\n...X\nXX.X\nXXXX");
  await playground.shows(4);
  expect(await playground.picture()).not.toBe(picture);

  await playground.paint([0, 1]);
  expect(await playground.text()).toContain("....\n...X");
  await playground.button("Undo").click();
  await playground.page.keyboard.press("ControlOrMeta+z");
  expect(await playground.text()).toBe(text);
  await playground.shows(5);
  expect(await playground.picture()).toBe(picture);
});

test("other tiles are painted, on a board that was only a size", async ({ playground }) => {
  await playground.write("size = [2, 3] # small\ntiles = { P = { weight = 2.5 } }");
  await playground.shows(2);
  await playground.button(/weight 2.5/).click();
  await playground.paint([1, 2]);
  expect(await playground.text()).toBe("board = '''\n...\n..P\n''' # small\ntiles = { P = { weight = 2.5 } }");
  await playground.shows(3.5);
});

test("a board is resized with its weights and regions", async ({ playground, page }) => {
  await playground.write('board = ["..", ".#"]\nweights = [[1.50, 2], [3, 4]]\nlines = [{ regions = ["AB", "AB"] }]');
  await playground.shows(5);
  await page.getByLabel("Rows").fill("1");
  await page.getByLabel("Columns").fill("3");
  await page.keyboard.press("Enter");
  expect(await playground.text()).toBe(
    'board = ["..."]\nweights = [\n  [1.50, 2, 1],\n]\nlines = [{ regions = ["ABB"] }]',
  );
  await playground.shows(3.5);
});

test("the keyboard alone paints the board and leaves the editor", async ({ playground, page }) => {
  const tabTo = async (selector: string) => {
    for (let presses = 0; presses < 40 && (await page.locator(`${selector}:focus`).count()) === 0; presses++) {
      await page.keyboard.press("Tab");
    }
    await expect(page.locator(selector)).toBeFocused();
  };
  await tabTo("#surface");
  for (const key of ["ArrowDown", "ArrowRight", "~", "Space"]) await page.keyboard.press(key);
  expect(await playground.text()).toContain(".X..\n.~..");
  await tabTo(".cm-content");
  await tabTo("#browse");
  await page.keyboard.press("Enter");
  await expect(page.getByLabel("Search the gallery")).toBeFocused();
  await page.keyboard.type("asteroid");
  await tabTo("#examples .card:not([hidden])");
  await page.keyboard.press("Enter");
  await playground.shows(4);
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true });

  test("a tap paints, and nothing is wider than the screen", async ({ playground, page }) => {
    await page.locator("#surface").tap({ position: { x: 5, y: 5 } });
    expect(await playground.text()).toContain("XX..\n....\nXX..");
    await playground.example("ward");
    await playground.button("Table").click();
    await expect(page.locator("table").first()).toBeVisible();
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  });
});
