// Downloads and links.

import { zipSync } from "fflate";
import { box, button, element, fill, part, saveAs, toast } from "./dom.ts";
import type { Session } from "./session.ts";
import type { Download } from "./solver/protocol.ts";
import { toFragment } from "./work/link.ts";
import { bytesOf, stem, type Workspace } from "./work/workspace.ts";

/** For each download: its label, the end of its file's name, and what there must be for it. */
const DOWNLOADS: Record<Download, [string, string, ("board" | "answer")[]]> = {
  xlsx: ["Sheet", "-answer.xlsx", ["board", "answer"]],
  csv: ["Sheet", "-answer.csv", ["board", "answer"]],
  list: ["List", "-answer-list.csv", ["answer"]],
  svg: ["Picture", ".svg", ["board"]],
  png: ["Picture", ".png", ["board"]],
  json: ["Result with its proof", ".json", []],
};

function problemFile({ main, files }: Workspace): [string, () => Blob] {
  if (files.size === 1) return [main, () => new Blob([bytesOf(files.get(main) ?? "")])];
  const zipped = () => zipSync(Object.fromEntries([...files].map(([name, content]) => [name, bytesOf(content)])));
  return [`${stem(main)}.zip`, () => new Blob([bytesOf(zipped())])];
}

function listDownloads({ workspace, solver, answer }: Session): void {
  const item = (label: string, name: string, make: () => Blob | Promise<Blob | undefined>) => {
    const save = async () => {
      box("downloads").hidePopover();
      const made = await make();
      if (made) saveAs(name, made);
    };
    return button([label, " ", element("small", {}, name.slice(name.lastIndexOf(".")))], () => void save());
  };
  const has = { board: Boolean(answer.solved?.outline.board), answer: answer.solved?.summary.hasAnswer };
  const items = Object.entries(DOWNLOADS).map(([form, [label, ending, needs]]) => {
    const made = item(label, stem(workspace.main) + ending, async () => {
      const written = await solver.ask("download", answer.choice, form as Download);
      if (written && "fault" in written) toast(written.fault.message);
      return written && "ok" in written ? written.ok : undefined;
    });
    made.disabled = !answer.solved || !needs.every((need) => has[need]);
    return made;
  });
  fill(box("downloads"), ...items, item("Problem", ...problemFile(workspace)));
}

async function share({ workspace }: Session): Promise<void> {
  const fragment = await toFragment(workspace);
  if (fragment === undefined) {
    toast("this problem is too large for a link; download it instead");
    return;
  }
  const field = part("link", HTMLInputElement);
  field.value = new URL(fragment, location.href).href;
  fill(box("copied"));
  part("sharing", HTMLDialogElement).showModal();
  await copy(field);
}

async function copy(field: HTMLInputElement): Promise<void> {
  field.select();
  field.scrollLeft = 0;
  try {
    await navigator.clipboard.writeText(field.value);
    fill(box("copied"), "Copied to the clipboard.");
  } catch {
    fill(box("copied"), "Copy it from the field.");
  }
}

export function offerOutgoing(session: Session): void {
  box("downloads").addEventListener("beforetoggle", ({ newState }) => {
    if (newState === "open") listDownloads(session);
  });
  box("share").onclick = () => void share(session);
  box("copy").onclick = () => void copy(part("link", HTMLInputElement));
}
