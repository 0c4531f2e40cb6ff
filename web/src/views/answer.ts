// The answer as a picture, a table or text, with its proof and the other optima.

import { box, element, fill, part, prose, toast } from "../dom.ts";
import type { Choice, Optima, Outline, Picture, Proof, Summary, Table } from "../solver/protocol.ts";
import { MOST_VECTOR_CELLS } from "../solver/protocol.ts";
import type { Solver } from "../solver/solver.ts";
import type { Painter } from "./painter.ts";

const VIEWS = ["picture", "table", "text"] as const;
type View = (typeof VIEWS)[number];

/** Other optima are sought unasked only after a quick solve of a modest problem, and only for a moment. */
const QUICK_MILLISECONDS = 2000;
const UNASKED = { optima: 20, seconds: 2 };
const ASKED_SECONDS = 60;

function tableOf(caption: string, { cells, rows, columns }: Table, hasRowHeadings: boolean): HTMLElement {
  const [header = [], ...body] = cells;
  // A sheet has an apostrophe before text that a spreadsheet would run as a formula.
  const plain = (text: string) => text.replace(/^'(?=\s*[=+\-@])/, "");
  const cell = (text: string, column: number) =>
    hasRowHeadings && column === 0
      ? element("th", { scope: "row" }, plain(text))
      : element("td", { className: hasRowHeadings && text !== "" ? "marked" : "" }, plain(text));
  const isCut = rows > cells.length || columns > header.length;
  const note = `The first ${cells.length} of ${rows} rows and ${header.length} of ${columns} columns. The download has all.`;
  return element(
    "table",
    { className: hasRowHeadings && !isCut ? "sheet" : "" },
    element("caption", {}, caption, isCut && element("span", { className: "help" }, note)),
    element("thead", {}, element("tr", {}, ...header.map((text) => element("th", { scope: "col" }, plain(text))))),
    element("tbody", {}, ...body.map((row) => element("tr", {}, ...row.map(cell)))),
  );
}

function proofOf({ reduction, stats, whySearched, certificate }: Proof): HTMLElement[] {
  const type = /"type":"([^"]*)"/.exec(certificate ?? "")?.[1];
  const engines = stats && stats.algorithm !== "" ? stats : undefined;
  const size = (count: number) => count.toLocaleString("en");
  const network = engines && `a network of ${size(engines.nodes)} nodes and ${size(engines.edges)} edges`;
  const found = whySearched === null ? (reduction ?? network) : `none, so it was searched: ${whySearched}`;
  const proof =
    type === undefined
      ? "none, because the solve did not finish"
      : type === "search"
        ? "an exact search, which leaves no short certificate"
        : `a certificate of the type \`${type}\`, checked apart from the solver`;
  const facts = { Reduction: found ?? "none was needed", Engine: engines && `\`${engines.algorithm}\``, Proof: proof };
  const terms = Object.entries(facts).flatMap(([term, fact]) =>
    fact === undefined ? [] : [element("dt", {}, term), element("dd", {}, ...prose(fact))],
  );
  const list = element("dl", {}, ...terms);
  if (certificate === null || type === "search") return [list];
  const text = certificate.endsWith("}") ? certificate : `${certificate} …`;
  return [
    list,
    element("details", {}, element("summary", {}, "The certificate"), element("pre", { tabIndex: 0 }, text)),
  ];
}

function optimaSentence({ count, isAll }: Optima, shown: number): string {
  if (count === 1) return isAll ? "The solution is unique" : "Not known to be unique";
  return `Optimum ${shown + 1} of ${count}${isAll ? "" : " or more"}`;
}

async function load(image: HTMLImageElement, picture: Blob): Promise<void> {
  const old = image.src;
  image.src = URL.createObjectURL(picture);
  // It is refused if a later picture has come meanwhile.
  await image.decode().catch(() => undefined);
  URL.revokeObjectURL(old);
}

export class Answer {
  readonly #solver: Solver;
  readonly #painter: Painter;
  readonly #proof = part("proof", HTMLInputElement);
  readonly #shared = part("shared", HTMLInputElement);
  #solved: { outline: Outline; summary: Summary } | undefined;
  #view: View = "picture";
  #optima: Optima | undefined;
  #optimum = 0;
  #isSeeking = false;

  constructor(solver: Solver, painter: Painter) {
    this.#solver = solver;
    this.#painter = painter;
    for (const view of VIEWS) {
      box(`show-${view}`).onclick = () => {
        this.#view = view;
        void this.#render();
      };
    }
    this.#proof.onchange = () => void this.#render();
    this.#shared.onchange = () => {
      this.#optimum = 0;
      void this.#render();
    };
    box("previous").onclick = () => void this.#step(-1);
    box("next").onclick = () => void this.#step(1);
    box("seek").onclick = () => void this.#seekOrStop();
  }

  get choice(): Choice {
    const shared = this.#shared.checked && this.#optimum === 0 && this.#optima?.isExplained === true;
    return { optimum: this.#optimum, proof: this.#proof.checked, shared };
  }

  /** The problem and the result that are shown, unless the text has changed since. */
  get solved(): { outline: Outline; summary: Summary } | undefined {
    return this.#solved;
  }

  /** What is shown stays until the next answer, but the worker no longer has it. */
  outdate(): void {
    this.#solved = this.#optima = undefined;
    this.#optimum = 0;
    this.#isSeeking = false;
  }

  clear(): void {
    this.outdate();
    box("result").hidden = true;
  }

  /** Returns whether it is still the latest answer once it is shown. */
  async show(outline: Outline, summary: Summary): Promise<boolean> {
    const solved = (this.#solved = { outline, summary });
    await this.#render();
    return this.#solved === solved;
  }

  /** Looks for other optima, if that is cheap. */
  async lookFurther(): Promise<void> {
    if (this.#isCheap()) await this.#seek(UNASKED.optima, UNASKED.seconds);
  }

  #isCheap(): boolean {
    if (!this.#solved) return false;
    const { outline, summary } = this.#solved;
    const cells = outline.board ? outline.board.rows * outline.board.columns : 0;
    return summary.status === "optimal" && summary.milliseconds < QUICK_MILLISECONDS && cells <= MOST_VECTOR_CELLS;
  }

  async #render(): Promise<void> {
    if (!this.#solved) return;
    const { outline, summary } = this.#solved;
    const has = { picture: outline.board !== null, table: summary.hasAnswer, text: true };
    const view = has[this.#view] ? this.#view : (VIEWS.find((other) => has[other]) ?? "text");
    this.#showOptima();
    if (!(await this.#fill(view, outline))) return;
    for (const other of VIEWS) {
      box(`show-${other}`).ariaPressed = String(other === view);
      box(`show-${other}`).hidden = !has[other];
      box(other).hidden = other !== view;
    }
    box("result").hidden = false;
    const proof = this.#proof.checked ? await this.#solver.ask("proof") : undefined;
    if (proof) fill(box("reduction"), ...("ok" in proof ? proofOf(proof.ok) : prose(proof.fault.message)));
    box("reduction").hidden = !this.#proof.checked;
  }

  /** Returns whether the view now shows this answer. */
  async #fill(view: View, outline: Outline): Promise<boolean> {
    if (view === "table") {
      const sheet = outline.board ? await this.#solver.ask("table", this.choice, "csv") : undefined;
      const list = this.#solved && (await this.#solver.ask("table", this.choice, "list"));
      if (!list) return false;
      const listed = "ok" in list ? tableOf("As a list", list.ok, false) : list.fault.message;
      fill(box("table"), sheet && "ok" in sheet && tableOf("As a sheet", sheet.ok, true), listed);
      return true;
    }
    const made = await this.#solver.ask(view, this.choice);
    if (!made) return false;
    if ("fault" in made) {
      toast(`the ${view} could not be made: ${made.fault.message}`);
      box(view).hidden = true;
      if (this.#solved) box("result").hidden = false;
      return false;
    }
    if (typeof made.ok === "string") fill(box("text"), made.ok);
    else await this.#hang(made.ok);
    return true;
  }

  async #hang({ board, legend, legendText, frame }: Picture): Promise<void> {
    const [image, key] = [part("board", HTMLImageElement), part("legend", HTMLImageElement)];
    image.alt = `The board: ${this.#solved?.summary.conclusion ?? ""}`;
    key.alt = `Legend: ${legendText}`;
    key.hidden = legendText === "";
    await Promise.all([load(image, board), load(key, legend)]);
    const { style } = box("frame");
    style.setProperty("--width", String(frame?.width ?? image.naturalWidth));
    style.setProperty("--height", String(frame?.height ?? image.naturalHeight));
    this.#painter.cover(frame);
  }

  #showOptima(): void {
    const optima = this.#optima;
    const isSeveral = optima !== undefined && optima.count > 1;
    const isKnown = optima !== undefined && (isSeveral || optima.isAll);
    box("optima").inert = this.#solved?.summary.status !== "optimal";
    box("previous").hidden = box("next").hidden = !isSeveral;
    box("shared-switch").hidden = !(isSeveral && optima.isExplained && this.#solved?.outline.board);
    box("seek").hidden = isKnown || (optima === undefined && this.#isCheap());
    fill(box("seek"), this.#isSeeking ? "Stop looking" : "Look for other optima");
    fill(box("position"), optima && optimaSentence(optima, this.#optimum));
  }

  async #seek(most: number, seconds: number): Promise<void> {
    const found = await this.#solver.ask("optima", most, seconds);
    if (!found) return;
    this.#isSeeking = false;
    this.#optima = "ok" in found ? found.ok : (this.#optima ?? { count: 1, isAll: false, isExplained: false });
    if (this.choice.shared) await this.#render();
    else this.#showOptima();
  }

  async #seekOrStop(): Promise<void> {
    if (this.#isSeeking) {
      this.#solver.stop();
    } else if (this.#solved) {
      this.#isSeeking = true;
      this.#showOptima();
      await this.#seek(UNASKED.optima, ASKED_SECONDS);
    }
  }

  async #step(by: number): Promise<void> {
    if (this.#optima && !this.#optima.isAll && this.#optimum + by === this.#optima.count) {
      await this.#seek(4 * this.#optima.count, 5 * UNASKED.seconds);
    }
    if (!this.#optima) return;
    this.#optimum = (this.#optimum + by + this.#optima.count) % this.#optima.count;
    this.#shared.checked = false;
    await this.#render();
  }
}
