// The dialog with the examples, the built-in variants and the user's own problems.

import { box, button, element, fill, part, refill } from "../dom.ts";
import * as store from "../work/store.ts";
import type { Workspace } from "../work/workspace.ts";
import type { Exhibit } from "./exhibit.ts";

const SHELVES = ["examples", "models", "variants"] as const;

export function workspaceOf({ files }: Exhibit): Workspace {
  return { main: files[0]?.[0] ?? "", files: new Map(files) };
}

function thumbnail(picture: Exhibit["picture"]): HTMLElement {
  if (typeof picture === "string") {
    return element("img", { src: `data:image/svg+xml,${encodeURIComponent(picture)}`, alt: "", className: "drawn" });
  }
  const row = (cells: string[]) => element("span", {}, ...cells.map((cell) => element("span", {}, cell)));
  return element("span", { className: "listing", ariaHidden: "true" }, ...picture.map(row));
}

export class Gallery {
  readonly #dialog = part("gallery", HTMLDialogElement);
  readonly #search = part("search", HTMLInputElement);
  readonly #open: (workspace: Workspace, id?: string) => void;

  constructor(open: (workspace: Workspace, id?: string) => void) {
    this.#open = (workspace, id) => {
      this.#dialog.close();
      open(workspace, id);
    };
    box("browse").onclick = () => void this.#show();
    this.#dialog.onclick = ({ target }) => {
      if (target === this.#dialog) this.#dialog.close();
    };
    this.#search.oninput = () => {
      this.#filter();
    };
  }

  async #show(): Promise<void> {
    const exhibits = (await import("virtual:gallery")).default;
    for (const shelf of SHELVES) fill(box(shelf), ...exhibits[shelf].map((exhibit) => this.#card(exhibit)));
    this.#search.value = "";
    await this.#listOwn();
    this.#dialog.showModal();
  }

  #card(exhibit: Exhibit): HTMLElement {
    const content = [
      element("span", { className: "thumbnail" }, thumbnail(exhibit.picture)),
      element(
        "span",
        { className: "title" },
        element("b", {}, exhibit.name),
        " ",
        element("small", {}, exhibit.kind),
        " ",
      ),
      element("span", { className: "help" }, exhibit.description),
    ];
    const open = () => {
      this.#open(workspaceOf(exhibit));
    };
    return button(content, open, "card");
  }

  async #listOwn(): Promise<void> {
    const entry = ({ id, main, time }: store.Card) => {
      const open = async () => {
        const workspace = await store.load(id);
        if (workspace) this.#open(workspace, id);
      };
      const date = new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
      const forget = button("×", () => void store.forget(id).then(() => this.#listOwn()));
      forget.ariaLabel = forget.title = `Delete ${main} from this browser`;
      return element(
        "span",
        { className: "file" },
        button([main, " ", element("small", {}, date)], () => void open()),
        forget,
      );
    };
    refill(box("own"), ...(await store.cards()).map(entry));
    this.#filter();
  }

  #filter(): void {
    const words = this.#search.value.toLowerCase().split(/\s+/);
    for (const list of ["own", ...SHELVES].map(box)) {
      const cards = [...list.children] as HTMLElement[];
      for (const card of cards) card.hidden = !words.every((word) => card.textContent.toLowerCase().includes(word));
      if (list.parentElement) list.parentElement.hidden = cards.every((card) => card.hidden);
    }
    box("nothing").hidden = this.#dialog.querySelector("section:not([hidden])") !== null;
  }
}
