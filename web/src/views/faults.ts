// Errors and warnings, each with its place, its help and its cures.

import { box, button, element, fill, prose, toast } from "../dom.ts";
import type { Cure, Fault } from "../solver/protocol.ts";
import { merge } from "../toml/edit.ts";
import type { Editor } from "./editor.ts";

const MOST_SHOWN = 20;

function cureButton(editor: Editor, { label, key, value }: Cure): HTMLElement {
  const apply = () => {
    try {
      editor.rewrite(merge(editor.problemText ?? "", key, value));
      box("answer").focus({ preventScroll: true });
    } catch {
      toast(`mend the problem file first, or add \`${key} = ${value}\` to it yourself`);
    }
  };
  const made = button([element("span", {}, ...prose(label))], apply, "cure");
  made.title = `${key} = ${value}`;
  return made;
}

function card(editor: Editor, fault: Fault, severity: string): HTMLElement {
  const { message, file, place } = fault;
  const cures = editor.problemText === undefined ? [] : fault.cures.map((cure) => cureButton(editor, cure));
  const help = cures.length > 0 ? fault.advice : fault.help;
  const reveal = () => {
    editor.reveal(fault);
  };
  return element(
    "div",
    { className: `notice ${severity}` },
    element(
      "p",
      {},
      ...prose(message),
      " ",
      file !== null && button(place ? `${file}, line ${place.line}` : file, reveal, "link"),
    ),
    help !== null && element("p", { className: "help" }, ...prose(help)),
    cures.length > 0 && element("div", { className: "cures" }, ...cures),
  );
}

/** A doubt is a question to the user, and stands where the answer will be. The others stand by the text. */
export function showFaults(editor: Editor, error: Fault | undefined, warnings: Fault[]): void {
  const all = [...(error ? [error] : []), ...warnings].slice(0, MOST_SHOWN);
  const cards = (faults: Fault[]) => faults.map((fault) => card(editor, fault, fault === error ? "error" : "warning"));
  const isByText = (fault: Fault) => fault.cures.length === 0 && fault.place !== null;
  fill(box("doubts"), ...cards(all.filter((fault) => !isByText(fault))));
  fill(box("faults"), ...cards(all.filter(isByText)));
  editor.mark(error, warnings);
}
