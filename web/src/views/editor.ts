// The files as tabs, and the one that is being edited.

import { acceptCompletion, autocompletion } from "@codemirror/autocomplete";
import * as commands from "@codemirror/commands";
import { bracketMatching, HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import { type Diagnostic, lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { Annotation, EditorState, type Text, Transaction } from "@codemirror/state";
import { EditorView, highlightActiveLineGutter, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { box, button, element, fill, part, prose, refill } from "../dom.ts";
import type { Fault, Place } from "../solver/protocol.ts";
import { complete, type Schema } from "../toml/complete.ts";
import { baseName, isToml, type Workspace } from "../work/workspace.ts";

const colours = HighlightStyle.define([
  { tag: [tags.propertyName, tags.variableName], color: "var(--key)" },
  { tag: tags.string, color: "var(--string)" },
  { tag: [tags.number, tags.atom, tags.bool], color: "var(--number)" },
  { tag: tags.comment, color: "var(--muted)", fontStyle: "italic" },
]);

/** Marks the later cells of one stroke of the brush, which is undone as a whole. */
const sameStroke = Annotation.define<boolean>();

function range(doc: Text, { line, column, length }: Place): { from: number; to: number } {
  const { from, text } = doc.line(Math.min(line, doc.lines));
  const offset = (codePoints: number) => from + Array.from(text).slice(0, codePoints).join("").length;
  return { from: offset(column - 1), to: offset(column - 1 + Math.max(length, 1)) };
}

/** The least change that makes one text the other, so that the cursor and the scrolling stay. */
function difference(old: string, text: string): { from: number; to: number; insert: string } {
  const shorter = Math.min(old.length, text.length);
  let [from, tail] = [0, 0];
  while (from < shorter && old[from] === text[from]) from++;
  while (from + tail < shorter && old[old.length - 1 - tail] === text[text.length - 1 - tail]) tail++;
  return { from, to: old.length - tail, insert: text.slice(from, text.length - tail) };
}

export class Editor {
  schema: Schema = {};

  readonly #view = new EditorView({ parent: box("editor") });
  readonly #onEdit: (name: string, text: string, isTyped: boolean) => void;
  readonly #onRemove: (name: string) => void;
  /** Those of the files that are not shown. Each has its own history. */
  #states = new Map<string, EditorState>();
  #workspace: Workspace = { main: "", files: new Map() };
  #shown = "";
  #marks: [Fault, Diagnostic["severity"]][] = [];
  #strokeTime = 0;

  constructor(onEdit: (name: string, text: string, isTyped: boolean) => void, onRemove: (name: string) => void) {
    this.#onEdit = onEdit;
    this.#onRemove = onRemove;
    box("undo").onclick = () => commands.undo(this.#view);
    box("redo").onclick = () => commands.redo(this.#view);
    addEventListener("keydown", (event) => {
      const key = event.key.toLowerCase();
      const isElsewhere = !this.#view.dom.contains(event.target as Node) && !document.querySelector("dialog[open]");
      if (!(event.ctrlKey || event.metaKey) || !["y", "z"].includes(key) || !isElsewhere) return;
      event.preventDefault();
      (key === "y" || event.shiftKey ? commands.redo : commands.undo)(this.#view);
    });
  }

  /** The main file, if it is a problem file that can be edited. */
  get problemText(): string | undefined {
    const { main } = this.#workspace;
    return isToml(main)
      ? (main === this.#shown ? this.#view.state : this.#states.get(main))?.doc.toString()
      : undefined;
  }

  open(workspace: Workspace): void {
    this.#workspace = workspace;
    this.#marks = [];
    this.#states.clear();
    for (const [name, content] of workspace.files) {
      this.#states.set(name, this.#state(name, typeof content === "string" ? content : ""));
    }
    if (typeof workspace.files.get(workspace.main) !== "string") this.#states.delete(workspace.main);
    this.#display(workspace.main);
  }

  /** Changes the main file as one step of its history, or as more of the last step. */
  rewrite(text: string, isSameStroke = false): void {
    this.#show(this.#workspace.main);
    if (!isSameStroke) this.#strokeTime = Date.now();
    const step = isSameStroke ? sameStroke.of(true) : commands.isolateHistory.of("before");
    const changes = difference(this.#view.state.doc.toString(), text);
    this.#view.dispatch({ changes, annotations: [step, Transaction.time.of(this.#strokeTime)] });
  }

  mark(error: Fault | undefined, warnings: Fault[]): void {
    this.#marks = warnings.map((warning) => [warning, "warning"]);
    if (error) this.#marks.push([error, "error"]);
    this.#underline();
  }

  reveal({ file, place }: Fault): void {
    const name = baseName(file ?? "");
    if (!this.#workspace.files.has(name)) return;
    this.#show(name);
    const { from, to } = place ? range(this.#view.state.doc, place) : { from: 0, to: 0 };
    this.#view.dispatch({ selection: { anchor: from, head: to }, scrollIntoView: true });
    this.#view.focus();
  }

  #state(name: string, doc: string): EditorState {
    const language = [
      StreamLanguage.define(toml),
      syntaxHighlighting(colours),
      bracketMatching(),
      autocompletion({ override: [(context) => complete(this.schema, context)], icons: false }),
      EditorView.lineWrapping,
    ];
    const extensions = [
      lineNumbers(),
      lintGutter(),
      highlightActiveLineGutter(),
      highlightSpecialChars(),
      commands.history({ joinToEvent: (change, isAdjacent) => change.annotation(sameStroke) ?? isAdjacent }),
      // Tab moves the focus on, unless there is a completion to take.
      keymap.of([{ key: "Tab", run: acceptCompletion }]),
      keymap.of([...commands.defaultKeymap, ...commands.historyKeymap, ...searchKeymap, ...lintKeymap]),
      isToml(name) ? language : [],
      EditorView.contentAttributes.of({ "aria-label": name }),
      EditorView.updateListener.of(({ docChanged, state, transactions }) => {
        if (!docChanged) return;
        this.#updateHistoryButtons();
        const isTyped = transactions.some((change) => change.isUserEvent("input") || change.isUserEvent("delete"));
        this.#onEdit(name, state.doc.toString(), isTyped);
      }),
    ];
    return EditorState.create({ doc, extensions });
  }

  #show(name: string): void {
    if (name === this.#shown) return;
    if (this.#states.has(this.#shown)) this.#states.set(this.#shown, this.#view.state);
    this.#display(name);
  }

  #display(name: string): void {
    this.#shown = name;
    this.#view.setState(this.#states.get(name) ?? EditorState.create());
    const content = this.#workspace.files.get(name) ?? "";
    box("editor").hidden = typeof content !== "string";
    box("sealed").hidden = typeof content === "string";
    fill(
      box("sealed"),
      `${name} has ${content.length.toLocaleString("en")} bytes. It is used as it is, and cannot be edited here.`,
    );
    refill(box("files"), ...[...this.#workspace.files.keys()].map((file) => this.#tab(file)));
    this.#updateHistoryButtons();
    this.#underline();
  }

  #tab(name: string): HTMLElement {
    const tab = button(name, () => {
      this.#show(name);
    });
    tab.ariaCurrent = String(name === this.#shown);
    const remove = button("×", () => {
      this.#onRemove(name);
    });
    remove.ariaLabel = remove.title = `Remove ${name}`;
    return element("span", { className: "file" }, tab, name === this.#shown && name !== this.#workspace.main && remove);
  }

  #updateHistoryButtons(): void {
    part("undo", HTMLButtonElement).ariaDisabled = String(commands.undoDepth(this.#view.state) === 0);
    part("redo", HTMLButtonElement).ariaDisabled = String(commands.redoDepth(this.#view.state) === 0);
  }

  #underline(): void {
    const { state } = this.#view;
    const diagnostics = this.#marks.flatMap(([{ file, place, message, help }, severity]): Diagnostic[] => {
      if (!place || baseName(file ?? "") !== this.#shown) return [];
      const renderMessage = () =>
        element("span", {}, ...prose(message), help !== null && element("span", { className: "help" }, ...prose(help)));
      return [{ ...range(state.doc, place), severity, message, renderMessage }];
    });
    this.#view.dispatch(setDiagnostics(state, diagnostics));
  }
}
