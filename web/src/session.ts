// The problem at hand. Each change is kept, read, solved and shown.

import { box, fill, toast } from "./dom.ts";
import { Solver } from "./solver/solver.ts";
import type { Schema } from "./toml/complete.ts";
import { Answer } from "./views/answer.ts";
import { Editor } from "./views/editor.ts";
import { showFaults } from "./views/faults.ts";
import { Painter } from "./views/painter.ts";
import * as status from "./views/status.ts";
import * as store from "./work/store.ts";
import { stem, type Workspace } from "./work/workspace.ts";

/** The pause in typing after which the text is solved, and the least time between two solves while painting. */
const DELAY = { typed: 250, painted: 40 };
/** After this long a solve shows that it is running. */
const QUIET_MILLISECONDS = 300;

export class Session {
  readonly solver = new Solver();
  readonly editor = new Editor(this.#edited.bind(this), this.#remove.bind(this));
  readonly #painter = new Painter(this.editor);
  readonly answer = new Answer(this.solver, this.#painter);
  workspace: Workspace = { main: "", files: new Map() };
  /** Called when another problem has been opened. */
  onOpen: () => void = () => undefined;

  /** Where the work is stored. An example has no such place until it is changed. */
  #id: string | undefined;
  #timer: number | undefined;
  #quietTimer: number | undefined;
  #hasWarned = false;

  constructor() {
    this.solver.onProgress = (progress) => {
      if (this.#quietTimer !== undefined) status.showProgress(progress);
    };
    box("stop").onclick = () => {
      this.solver.stop();
      box("answer").focus({ preventScroll: true });
    };
    addEventListener("beforeunload", (event) => {
      if (store.isSaving() || this.#hasWarned) event.preventDefault();
    });
  }

  /** Shows a problem, for the current entry of the history. */
  show(workspace: Workspace, id?: string): void {
    this.workspace = workspace;
    this.#id = id;
    document.title = `${stem(workspace.main)} · gridflow playground`;
    this.editor.open(workspace);
    this.#painter.reset();
    this.answer.clear();
    for (const name of ["description", "doubts", "faults", "badge", "value", "conclusion", "time"]) fill(box(name));
    fill(box("name"), stem(workspace.main));
    this.onOpen();
    this.#changed(0);
  }

  /** Shows a problem that is not stored, or is under `id`. The back button returns to the one before it. */
  open(workspace: Workspace, id?: string): void {
    history.pushState(id === undefined ? { workspace } : { id }, "", location.pathname + location.search);
    this.show(workspace, id);
  }

  /** Opens and stores what the user has brought. */
  adopt(workspace: Workspace): void {
    this.open(workspace, store.newId());
    this.#keep();
  }

  #keep(): void {
    if (this.#id === undefined) {
      this.#id = store.newId();
      // The fragment of a link no longer says what the problem is.
      history.replaceState({ id: this.#id }, "", location.pathname + location.search);
    }
    store.save(this.#id, this.workspace).catch(() => {
      if (!this.#hasWarned) toast("this browser does not keep your work, so download the problem before you leave");
      this.#hasWarned = true;
    });
  }

  #edited(name: string, text: string, isTyped: boolean): void {
    this.workspace.files.set(name, text);
    this.#keep();
    fill(box("verdict"));
    if (isTyped || this.#timer === undefined) this.#changed(isTyped ? DELAY.typed : DELAY.painted);
  }

  #remove(name: string): void {
    const { main, files } = this.workspace;
    this.adopt({ main, files: new Map([...files].filter(([other]) => other !== name)) });
  }

  #changed(delay: number): void {
    this.solver.drop();
    this.answer.outdate();
    status.showPending();
    clearTimeout(this.#timer);
    this.#endQuiet();
    this.#timer = window.setTimeout(() => void this.#solve(), delay);
  }

  #endQuiet(): void {
    clearTimeout(this.#quietTimer);
    this.#quietTimer = undefined;
  }

  /** Each step gives nothing if a later change has dropped it. */
  async #solve(): Promise<void> {
    this.#timer = undefined;
    this.#quietTimer = window.setTimeout(() => {
      if (box("stop").hidden) status.showProgress({ stage: "Working", value: null, bound: null });
    }, QUIET_MILLISECONDS);
    const read = await this.solver.ask("read", this.workspace);
    if (!read) return;
    if ("ok" in read) {
      fill(box("name"), read.ok.name);
      fill(box("description"), read.ok.description);
      showFaults(this.editor, undefined, read.ok.warnings);
      this.#painter.offer(read.ok);
    }
    const solved = "ok" in read ? await this.solver.ask("solve") : read;
    if (!solved) return;
    this.#endQuiet();
    if ("fault" in solved) {
      showFaults(this.editor, solved.fault, "ok" in read ? read.ok.warnings : []);
      status.showError(solved.fault);
    } else if ("ok" in read) {
      status.showSummary(solved.ok);
      if (!(await this.answer.show(read.ok, solved.ok))) return;
    }
    status.showSettled();
    await this.#fetchSchema();
    await this.answer.lookFurther();
  }

  async #fetchSchema(): Promise<void> {
    const schema = this.editor.schema.properties ? undefined : await this.solver.ask("schema");
    if (schema && "ok" in schema) this.editor.schema = JSON.parse(schema.ok) as Schema;
  }
}
