// The user's problems, kept in this browser. Each entry of the tab's history names one, so a reload and the back
// button both find it again.

import { createStore, delMany, entries, get, set, type UseStore } from "idb-keyval";
import type { Workspace } from "./workspace.ts";

/** What the gallery lists, apart from the files, which may be large. */
export interface Card {
  id: string;
  main: string;
  time: number;
}

let stores: { cards: UseStore; workspaces: UseStore } | undefined;
const unsaved = new Map<string, Workspace>();
let saving: Promise<void> | undefined;

function open(): NonNullable<typeof stores> {
  return (stores ??= {
    cards: createStore("gridflow-cards", "cards"),
    workspaces: createStore("gridflow-workspaces", "workspaces"),
  });
}

export function newId(): string {
  return crypto.getRandomValues(new Uint32Array(3)).join("-");
}

async function flush(): Promise<void> {
  for (const [id, workspace] of unsaved) {
    unsaved.delete(id);
    const card: Card = { id, main: workspace.main, time: Date.now() };
    await Promise.all([set(id, workspace, open().workspaces), set(id, card, open().cards)]);
  }
}

/** Changes that come during a write are written together after it. It fails if the browser keeps nothing. */
export function save(id: string, workspace: Workspace): Promise<void> {
  unsaved.set(id, workspace);
  return (saving ??= flush().finally(() => (saving = undefined)));
}

export function isSaving(): boolean {
  return saving !== undefined;
}

export async function load(id: string): Promise<Workspace | undefined> {
  try {
    await saving;
    return await get<Workspace>(id, open().workspaces);
  } catch {
    return undefined;
  }
}

/** The latest comes first. */
export async function cards(): Promise<Card[]> {
  try {
    return (await entries<string, Card>(open().cards)).map(([, card]) => card).sort((a, b) => b.time - a.time);
  } catch {
    return [];
  }
}

export async function forget(id: string): Promise<void> {
  await Promise.all([delMany([id], open().cards), delMany([id], open().workspaces)]);
}
