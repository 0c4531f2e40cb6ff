import { expect, test } from "@playwright/test";
import { merge } from "../src/toml/edit.ts";

test("a cure is merged into a key however that is written", () => {
  const cure = '{ ignore = ["Total"], header = 2 }';
  const cases = {
    "a = 1 # one\n\n[b]\n": 'a = 1 # one\nread = { ignore = ["Total"], header = 2 }\n\n[b]\n',
    "read = {}": 'read = { ignore = ["Total"], header = 2 }',
    "read = { header = 1, ignore = ['x'] }": `read = { header = 2, ignore = ['x', "Total"] }`,
    "read.header = 1\n": 'read.header = 2\nread.ignore = ["Total"]\n',
    "[read] # how\n[b]": '[read] # how\nignore = ["Total"]\nheader = 2\n[b]',
  };
  for (const [before, after] of Object.entries(cases)) expect(merge(before, "read", cure)).toBe(after);
  expect(merge("a = 1\n[[lines]]\nmax = 1\n[[lines]]\nmax = 2\n", "lines", '["row"]')).toBe('a = 1\nlines = ["row"]\n');
  expect(merge("[tiles.x]\nrole = 'wall'\n", "tiles", '{ x = "open", "" = "gap" }')).toBe(
    'tiles = { x = "open", "" = "gap" }\n',
  );
});
