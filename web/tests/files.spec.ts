import { expect, gridflow, project, stored, test, WEEK } from "./playground.ts";

test("a bare sheet gets starter rules with its own names", async ({ playground }) => {
  await playground.drop({ "week.csv": "Week 12\nWho;Mon;Tue;Most days\nAda;5;4;2\nBen;1;3;1\nStaff needed;2;1;\n" });
  await playground.shows(10);
  expect(await playground.text()).toMatch(/max = "Most days"[^]*min = "Staff needed"/);

  await playground.drop({ "crates.csv": "From,Port,Mall,Stock\nNorth,4,6,10\nEast,5,3,10\nOrdered,12,5,\n" });
  await playground.shows(65);

  await playground.drop({ "jobs.csv": "Crew,Dig,Paint\nRed,1,5\nBlue,4,2\n" });
  await playground.shows(3);
  await playground.button("Rota").click();
  await playground.shows(9);
});

test("each cure of a doubt is a button", async ({ playground, page }) => {
  await playground.drop({ "costs.csv": "Crew;Dig\nRed;1,234\n" });
  await expect(page.locator(".cure")).toHaveCount(2);
  await page.locator(`.cure[title*='","']`).click();
  await playground.shows(1.234);
  await playground.button("Undo").click();
  await page.locator(`.cure[title*='"."']`).click();
  await playground.shows(1234);
});

test("a problem finds its data, whether that comes with it, before it or after it", async ({ playground, page }) => {
  const [rules, sheet] = [stored("configs/examples/ward.toml"), stored("configs/examples/ward.csv")];
  for (const drops of [[{ ...sheet, ...rules }], [sheet, rules], [rules, sheet]]) {
    await playground.example("fire-net");
    for (const files of drops) {
      await playground.pick(files);
      await expect(playground.button(Object.keys(files)[0] ?? "")).toBeVisible();
    }
    await playground.shows(32);
    await expect(page.locator(".tabs .file")).toHaveCount(2);
  }
});

test("a workbook, an image, a map and a graph are read", async ({ playground }) => {
  await playground.pick({ ...stored("tests/workbooks/rota.xlsx"), "week.toml": WEEK.replace("rota", "data/rota") });
  await playground.shows(12.3);
  await playground.pick(stored("configs/examples/pipes.max"));
  await playground.shows(10);
  await playground.pick({ "mask.pbm": Buffer.from("P4\n3 2\n\x40\x00", "latin1") });
  await playground.shows(3);
  await playground.pick({ "level.map": "type octile\nheight 1\nwidth 7\nmap\n.T.@S@.\n" });
  await playground.shows(4);
  await playground.paint([0, 0]);
  expect(await playground.text()).toContain("##.#.#.");
  await playground.shows(3);
});

test("the downloads are those of the command, and the problem opens again", async ({ playground }) => {
  await playground.example("depots");
  const native = gridflow("solve", project("configs/examples/depots.toml"), "--format", "json");
  expect((await playground.download("Result with its proof .json")).bytes.toString()).toBe(native.trim());
  expect((await playground.download("Picture .svg")).bytes.toString()).toMatch(/^<svg[^]*Harbour/);
  expect((await playground.download("Picture .png")).bytes.subarray(1, 4).toString()).toBe("PNG");
  const { name, bytes } = await playground.download("Problem .zip");
  await playground.example("fire-net");
  await playground.drop({ [name]: bytes });
  await playground.shows(330);
});

test("a sheet is verified, and an edit that breaks a rule is named", async ({ playground, page }) => {
  const verdict = page.locator("#verdict");
  const workbook = await playground.download("Sheet .xlsx");
  await playground.drop({ [workbook.name]: workbook.bytes });
  await expect(verdict).toContainText("fire-net-answer.xlsx: verified");

  const sheet = (await playground.download("Sheet .csv")).bytes.toString();
  await playground.drop({ "edited.csv": sheet.replace(/^4,.*/m, "4,1,1,1,1,4") });
  await expect(verdict).toContainText(/edited.csv: refused.*row 4/s);
  await expect(verdict.locator("dt")).toHaveCount(2);
  await playground.pick({ "mine.txt": "RX..\n....\nXX..\n....\n" }, "Verify a sheet…");
  await expect(verdict).toContainText(/mine.txt: refused.*not optimal/s);
  await playground.shows(5);
});

test("an LP file is solved, edited and proved", async ({ playground, page }) => {
  const program = (most: number) => `Maximize\n 2 x + y\nSubject To\n both: x + y <= ${most}\n x <= 3\nEnd\n`;
  await playground.drop({ "plan.lp": program(4) });
  await playground.shows(7);
  await expect(page.locator("#table tbody tr")).toHaveText([/x.*3/, /y.*1/]);
  await playground.write(program(5));
  await playground.shows(8);
  await page.getByLabel("Reduction and proof").check();
  await expect(page.locator("#reduction")).toContainText(/Reduction.*(flow|cut).*certificate/s);
  await playground.write(program(-1).replace("x <= 3", "x - y <= 3"));
  await expect(playground.badge).toHaveText("Infeasible");
  await expect(page.locator("#conclusion")).toContainText("both");
});

test("several sheets become the data of a model", async ({ playground, page }) => {
  await playground.drop({ "Items 2031.csv": "Name,Worth\nLamp,4\nVase,9\nRug,6\n", "bags.csv": "Name,Room\nRed,2\n" });
  await playground.shows(1);
  const text = await playground.text();
  expect(text).toContain("Name, Worth");
  await playground.write(
    text
      .replace("maximize sum(pick)", "maximize sum(item.Worth * pick[item] for item in pick)")
      .replace("<= 1", "<= sum(bag.Room for bag in bags)"),
  );
  await playground.shows(15);
  await playground.write(text.replace("<= 1", "<= romm"));
  await expect(page.locator(".cm-lintRange-error")).toHaveText("romm");
});
