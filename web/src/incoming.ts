// Files that are dropped or picked: new problems, data, and answers to verify.

import { box, button, element, fill, part, prose, refill, toast } from "./dom.ts";
import type { Session } from "./session.ts";
import { type Fault, REFUSED } from "./solver/protocol.ts";
import { Solver } from "./solver/solver.ts";
import { findString } from "./toml/edit.ts";
import { arrange, hasTotals, isAnswer, readAll } from "./work/intake.ts";
import { BOARD_STARTERS, isSheet, SHEET_STARTERS, type Starter, starterRules } from "./work/starters.ts";
import { bytesOf, type Content, mentions } from "./work/workspace.ts";

type Files = Map<string, Content>;
type Purpose = "open" | "add" | "verify";

/** The message has the first breach, so a list is needed only for more. */
function breachesOf({ brokenRules }: Fault): HTMLElement | false {
  const entries = brokenRules.flatMap(({ rule, breaches, count }) => [
    element("dt", {}, element("code", {}, rule)),
    ...breaches.map((breach) => element("dd", {}, ...prose(breach))),
    count > breaches.length && element("dd", {}, `and ${count - breaches.length} more`),
  ]);
  const total = brokenRules.reduce((sum, { count }) => sum + count, 0);
  return total > 1 && element("dl", { className: "breaches", tabIndex: 0 }, ...entries);
}

export class Incoming {
  readonly #session: Session;
  /** Looks at sheets while the session's worker may be in a long search. */
  #reader: Solver | undefined;

  constructor(session: Session) {
    this.#session = session;
    session.onOpen = () => {
      fill(box("verdict"));
      this.#offerStarters();
    };
    for (const purpose of ["open", "add", "verify"] as const) {
      const picker = part(`${purpose}-files`, HTMLInputElement);
      box(purpose).onclick = () => {
        picker.click();
      };
      picker.onchange = () => {
        void this.#take([...(picker.files ?? [])], purpose);
        picker.value = "";
      };
    }
    // These capture, or the editor would paste a dropped file's text.
    for (const type of ["dragenter", "dragover", "dragleave", "drop"] as const) {
      addEventListener(type, this.#drag.bind(this), { capture: true });
    }
  }

  #drag(event: DragEvent): void {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    const isToVerify = event.target instanceof Node && box("drop-verify").contains(event.target);
    const hasLeft = event.type === "dragleave" && event.relatedTarget === null;
    box("drop").hidden = event.type === "drop" || hasLeft;
    box("drop").dataset.purpose = isToVerify ? "verify" : "open";
    if (event.type === "drop") void this.#take([...event.dataTransfer.files], isToVerify ? "verify" : "open");
  }

  async #cellsOf(name: string, content: Content, sheet?: string): Promise<string[][]> {
    this.#reader ??= new Solver();
    const read = await this.#reader.ask("cells", name, bytesOf(content), sheet);
    // Solving it will say what is wrong with it.
    return read && "ok" in read ? read.ok : [];
  }

  async #take(picked: File[], purpose: Purpose): Promise<void> {
    try {
      const files = await readAll(picked);
      const { workspace } = this.#session;
      const [first] = files;
      if (!first) return;
      part("gallery", HTMLDialogElement).close();
      if (purpose === "add") this.#session.adopt({ ...workspace, files: new Map([...workspace.files, ...files]) });
      else if (purpose === "verify" || (files.size === 1 && (await this.#isAnswer(...first))))
        await this.#verify(...first);
      else await this.#open(files);
    } catch (error) {
      toast(`the files were not opened: ${error instanceof Error ? error.message : String(error)}`);
    }
  }

  async #isAnswer(name: string, content: Content): Promise<boolean> {
    if (mentions(this.#session.workspace.files, name)) return false;
    if (isAnswer(name)) return true;
    if (!isSheet(name) || !this.#session.answer.solved) return false;
    // A planner's own sheet may have totals too, but then it does not read as an answer to this problem.
    const checked = hasTotals(await this.#cellsOf(name, content)) && (await this.#check(name, content));
    return Boolean(checked && ("ok" in checked || checked.fault.exit === REFUSED));
  }

  #check(name: string, content: Content) {
    return this.#session.solver.ask("verify", name, bytesOf(content));
  }

  async #open(files: Files): Promise<void> {
    this.#session.adopt(await arrange(files, this.#session.workspace, this.#cellsOf.bind(this)));
  }

  async #verify(name: string, content: Content): Promise<void> {
    if (!this.#session.answer.solved) {
      toast(`\`${name}\` can be verified once its problem is solved`);
      return;
    }
    fill(box("verdict"), element("div", { className: "notice" }, `Verifying ${name}…`));
    const checked = await this.#check(name, content);
    if (!checked) return;
    const [title, sentence, help] =
      "ok" in checked
        ? [
            "verified",
            checked.ok.summary,
            checked.ok.unchecked.map((field) => `\`${field}\` was not checked.`).join(" "),
          ]
        : [checked.fault.exit === REFUSED ? "refused" : "not read", checked.fault.message, checked.fault.help ?? ""];
    const dismiss = () => {
      fill(box("verdict"));
    };
    const open = () => void this.#open(new Map([[name, content]]));
    const notice = element(
      "div",
      { className: `notice ${"ok" in checked ? "success" : "error"}` },
      element("p", {}, element("b", {}, `${name}: ${title}`)),
      element("p", {}, ...prose(sentence)),
      "fault" in checked && breachesOf(checked.fault),
      help !== "" && element("p", { className: "help" }, ...prose(help)),
      element(
        "div",
        { className: "cures" },
        button("Dismiss", dismiss),
        isSheet(name) && button("Open it as a problem", open),
      ),
    );
    fill(box("verdict"), notice);
    notice.scrollIntoView({ block: "nearest" });
  }

  #offerStarters(): void {
    const { bare } = this.#session.workspace;
    box("starters").hidden = bare === undefined;
    if (bare === undefined) return;
    const starters = isSheet(bare) ? SHEET_STARTERS : BOARD_STARTERS;
    const buttons = starters.map((starter) => button(starter, () => void this.#start(starter, bare)));
    refill(box("starters"), element("span", { className: "help" }, "Starter rules"), ...buttons);
  }

  async #start(starter: Starter, bare: string): Promise<void> {
    const { editor, workspace } = this.#session;
    let [earlier, sheet] = [editor.problemText ?? "", undefined as string | undefined];
    try {
      sheet = findString(earlier, "read", "sheet");
    } catch {
      // Half-typed text has nothing to carry over.
      earlier = "";
    }
    const cells = isSheet(bare) ? await this.#cellsOf(bare, workspace.files.get(bare) ?? "", sheet) : [];
    if (workspace === this.#session.workspace) editor.rewrite(starterRules(starter, bare, cells, earlier));
  }
}
