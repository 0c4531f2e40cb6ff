// Starts the page, and finds the problem that its address or its history names.

import fireNet from "../../configs/examples/fire-net.toml?raw";
import { toast } from "./dom.ts";
import { Incoming } from "./incoming.ts";
import { offerOutgoing } from "./outgoing.ts";
import { Session } from "./session.ts";
import { remove } from "./toml/edit.ts";
import { Gallery, workspaceOf } from "./views/gallery.ts";
import { fromFragment, PREFIX } from "./work/link.ts";
import * as store from "./work/store.ts";
import type { Workspace } from "./work/workspace.ts";

const EXAMPLE = "#example=";

async function linked(fragment: string): Promise<Workspace | undefined> {
  if (fragment.startsWith(PREFIX)) return fromFragment(fragment);
  const { examples, models } = (await import("virtual:gallery")).default;
  const named = [...examples, ...models].find(({ name }) => EXAMPLE + name === fragment);
  return named && workspaceOf(named);
}

async function restore(session: Session): Promise<void> {
  const { id, workspace } = (history.state ?? {}) as { id?: string; workspace?: Workspace };
  const stored = id === undefined ? undefined : await store.load(id);
  if (stored) {
    session.show(stored, id);
    return;
  }
  const isLink = location.hash.length > 1;
  const found = workspace ?? (isLink ? await linked(location.hash) : undefined);
  if (isLink && !found) toast("the link is damaged or cut short, so it was not opened");
  session.show(found ?? { main: "fire-net.toml", files: new Map([["fire-net.toml", remove(fireNet, "expect")]]) });
}

const session = new Session();
new Incoming(session);
new Gallery(session.open.bind(session));
offerOutgoing(session);
addEventListener("popstate", () => void restore(session));
void restore(session);
