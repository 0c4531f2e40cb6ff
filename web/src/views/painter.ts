// Paints and resizes the board. Every change is an edit of the text, which is then solved like any other.

import { box, button, element, fill, part, refill, toast } from "../dom.ts";
import { type Brush, type Frame, MOST_VECTOR_CELLS, type Outline } from "../solver/protocol.ts";
import { type Grid, isFromFile, obstacle, readGrid, resize, symbols, writeGrid } from "../toml/board.ts";
import { quoted } from "../toml/edit.ts";
import type { Editor } from "./editor.ts";

type Cell = readonly [row: number, column: number];

const STEPS: Record<string, Cell> = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
/** The default symbols, with the one that is offered for each role first. */
const DEFAULTS = [".", "#", "~", "R", "S", "T", "X", "x"];

function count(outline: Outline, { symbol, role }: Brush): number {
  return outline.board?.tiles.find((tile) => tile.symbol === symbol && tile.role === role)?.count ?? 0;
}

/** On a model's board any symbol is a tile, named or not. */
function allBrushes({ brushes, board }: Outline): Brush[] {
  const isUnnamed = (symbol: string) => brushes.every((brush) => brush.symbol !== symbol);
  const unnamed = board?.tiles.filter(({ symbol, role }) => role === "open" && isUnnamed(symbol)) ?? [];
  return [...brushes, ...unnamed.map(({ symbol, role }) => ({ symbol, role, weight: "1" }))];
}

/** The most used come first. A default symbol is left out if the board or the rules have another for its role. */
function palette(outline: Outline): Brush[] {
  const rank = (brush: Brush) => DEFAULTS.indexOf(brush.symbol);
  const all = outline.brushes
    .filter((brush) => symbols(brush.symbol).length === 1)
    .sort((a, b) => count(outline, b) - count(outline, a) || rank(a) - rank(b));
  const isFirstOfItsSort = (brush: Brush) =>
    all.find((other) => other.role === brush.role && other.weight === brush.weight) === brush;
  return all.filter((brush) => count(outline, brush) > 0 || rank(brush) < 0 || isFirstOfItsSort(brush));
}

/** The cells on a straight line, so that a quick drag leaves no holes. */
function between(from: Cell, to: Cell): Cell[] {
  const steps = Math.max(Math.abs(to[0] - from[0]), Math.abs(to[1] - from[1]), 1);
  const at = (axis: 0 | 1, step: number) => Math.round(from[axis] + ((to[axis] - from[axis]) * step) / steps);
  return Array.from({ length: steps }, (_, step) => [at(0, step + 1), at(1, step + 1)]);
}

/** What stands above the board keeps its height during a stroke, or the board would move under the hand. */
function holdStill(isHeld: boolean): void {
  for (const above of ["status", "doubts", "verdict", "optima", "reduction"].map(box)) {
    above.style.height = isHeld ? `${above.getBoundingClientRect().height}px` : "";
    above.style.overflow = isHeld ? "clip" : "";
  }
}

export class Painter {
  readonly #editor: Editor;
  readonly #surface = box("surface");
  readonly #sides = [part("rows", HTMLInputElement), part("columns", HTMLInputElement)] as const;
  #outline: Outline | undefined;
  /** The text that the outline was read from. */
  #outlined: string | undefined;
  #brushes: Brush[] = [];
  #brush: string | undefined;
  /** What is left where the brush rubs out, and what new cells are. */
  #blank = ".";
  /** The rows and columns of the picture. */
  #size: Cell = [0, 0];
  #cursor: Cell = [0, 0];
  #stroke: { grid: Grid; symbol: string; hasPainted: boolean } | undefined;

  constructor(editor: Editor) {
    this.#editor = editor;
    this.#surface.onpointerdown = (event) => {
      if (event.button !== 0 || !event.isPrimary) return;
      this.#surface.setPointerCapture(event.pointerId);
      holdStill(true);
      this.#begin(this.#cellAt(event));
    };
    this.#surface.onpointermove = (event) => {
      if (event.isPrimary) this.#moveTo(this.#cellAt(event));
    };
    this.#surface.onpointerup = this.#surface.onpointercancel = () => {
      holdStill(false);
      this.#stroke = undefined;
    };
    this.#surface.onkeydown = (event) => {
      this.#press(event);
    };
    for (const side of this.#sides) {
      side.onchange = () => {
        this.#resize();
      };
    }
  }

  /** Another problem is coming. */
  reset(): void {
    this.#outline = this.#brush = this.#stroke = undefined;
    this.#brushes = [];
    this.#cursor = [0, 0];
    box("tools").hidden = this.#surface.hidden = true;
    fill(box("hint"));
  }

  /** Offers the tiles and the size of a problem that has been read from the text as it now stands. */
  offer(read: Outline): void {
    const text = this.#editor.problemText;
    // A map's own symbols mean nothing in a problem file.
    const outline = isFromFile(text ?? "") ? read : { ...read, brushes: allBrushes(read) };
    const why = text !== undefined && outline.board ? obstacle(text, outline) : "";
    this.#outline = why === undefined ? outline : undefined;
    this.#outlined = text;
    fill(box("hint"), why ?? "Click or drag on the board to paint it.");
    box("tools").hidden = why !== undefined;
    if (why !== undefined || !outline.board) return;
    this.#sides[0].valueAsNumber = outline.board.rows;
    this.#sides[1].valueAsNumber = outline.board.columns;

    // Painting changes the counts, and the buttons must not move under the hand.
    const place = (brush: Brush) => this.#brushes.findIndex((old) => old.symbol === brush.symbol) >>> 0;
    const offered = palette(outline).map((brush) => brush.symbol);
    const isKept = (brush: Brush) => place(brush) < this.#brushes.length || offered.includes(brush.symbol);
    const isNew = this.#brushes.length === 0;
    this.#brushes = outline.brushes
      .filter(isKept)
      .sort((a, b) => place(a) - place(b) || offered.indexOf(a.symbol) - offered.indexOf(b.symbol));
    const has = (symbol: string | undefined) => this.#brushes.some((brush) => brush.symbol === symbol);
    if (isNew || !has(this.#blank)) {
      const dot = this.#brushes.find((brush) => brush.symbol === "." && count(outline, brush) > 0);
      this.#blank = (dot ?? this.#brushes[0])?.symbol ?? ".";
    }
    if (!has(this.#brush)) {
      const others = this.#brushes.filter((brush) => brush.symbol !== this.#blank);
      const used = others.filter((brush) => count(outline, brush) > 0);
      const isWall = (brush: Brush) => brush.role === "wall";
      this.#brush = (used.find(isWall) ?? used[0] ?? others.find(isWall) ?? others[0])?.symbol;
    }
    this.#showBrushes();
  }

  /** Lies over the cells of a new picture. */
  cover(frame: Frame | null): void {
    const board = this.#outline?.board;
    this.#surface.hidden = !frame || !board;
    fill(box("wet"));
    if (!frame || !board) return;
    this.#size = [board.rows, board.columns];
    const { style } = this.#surface;
    style.left = `${(100 * frame.left) / frame.width}%`;
    style.top = `${(100 * frame.top) / frame.height}%`;
    style.width = `${(100 * board.columns * frame.cell) / frame.width}%`;
    style.height = `${(100 * board.rows * frame.cell) / frame.height}%`;
    style.setProperty("--rows", String(board.rows));
    style.setProperty("--columns", String(board.columns));
    this.#put(box("cursor"), (this.#cursor = this.#clamped(this.#cursor)));
  }

  #showBrushes(): void {
    const buttons = this.#brushes.map(({ symbol, role, weight }) => {
      const name = role === "open" && weight !== "1" ? `weight ${weight}` : role;
      const choose = () => {
        this.#brush = symbol;
        this.#showBrushes();
      };
      const made = button([element("span", { className: `swatch ${role}` }, symbol), name], choose);
      made.ariaPressed = String(symbol === this.#brush);
      return made;
    });
    refill(box("brushes"), ...buttons);
  }

  #put(mark: HTMLElement, [row, column]: Cell): HTMLElement {
    mark.style.translate = `${100 * column}% ${100 * row}%`;
    return mark;
  }

  #clamped(cell: Cell): Cell {
    const clamp = (axis: 0 | 1) => Math.max(0, Math.min(cell[axis], this.#size[axis] - 1));
    return [clamp(0), clamp(1)];
  }

  #cellAt({ clientX, clientY }: PointerEvent): Cell {
    const { left, top, width, height } = this.#surface.getBoundingClientRect();
    const [rows, columns] = this.#size;
    return this.#clamped([
      Math.floor(((clientY - top) / height) * rows),
      Math.floor(((clientX - left) / width) * columns),
    ]);
  }

  #grid(): Grid | undefined {
    const text = this.#editor.problemText ?? "";
    try {
      return readGrid(text, text === this.#outlined ? this.#outline : undefined);
    } catch {
      return undefined;
    }
  }

  #begin(cell: Cell): void {
    const grid = this.#grid();
    if (grid?.length !== this.#size[0] || grid[0]?.length !== this.#size[1] || this.#brush === undefined) {
      toast("the board can be painted once its text has been read without an error");
      return;
    }
    const symbol = grid[cell[0]]?.[cell[1]] === this.#brush ? this.#blank : this.#brush;
    this.#stroke = { grid, symbol, hasPainted: false };
    this.#cursor = cell;
    this.#moveTo(cell);
  }

  #moveTo(cell: Cell): void {
    const [stroke, passed] = [this.#stroke, between(this.#cursor, cell)];
    this.#put(box("cursor"), (this.#cursor = cell));
    const changed = passed.filter(([row, column]) => stroke && stroke.grid[row]?.[column] !== stroke.symbol);
    if (!stroke || changed.length === 0) return;
    const role = this.#brushes.find((brush) => brush.symbol === stroke.symbol)?.role ?? "open";
    for (const [row, column] of changed) {
      stroke.grid[row]?.splice(column, 1, stroke.symbol);
      box("wet").append(this.#put(element("span", { className: `cell ${role}` }), [row, column]));
    }
    this.#editor.rewrite(writeGrid(this.#editor.problemText ?? "", stroke.grid), stroke.hasPainted);
    stroke.hasPainted = true;
  }

  #press(event: KeyboardEvent): void {
    const step = STEPS[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (step) {
      this.#moveTo(this.#clamped([this.#cursor[0] + step[0], this.#cursor[1] + step[1]]));
    } else if (event.key === " " || event.key === "Enter") {
      this.#begin(this.#cursor);
      this.#stroke = undefined;
    } else if (this.#brushes.some((brush) => brush.symbol === event.key)) {
      this.#brush = event.key;
      this.#showBrushes();
    } else {
      return;
    }
    event.preventDefault();
    const [row, column] = this.#cursor;
    fill(box("spoken"), `Row ${row + 1}, column ${column + 1}: ${quoted(this.#grid()?.[row]?.[column] ?? "")}`);
  }

  #resize(): void {
    const [rows, columns] = [this.#sides[0].valueAsNumber, this.#sides[1].valueAsNumber];
    const grid = this.#grid();
    if (!this.#sides.every((side) => side.reportValidity())) return;
    if (rows * columns > MOST_VECTOR_CELLS) {
      toast(`for more than ${MOST_VECTOR_CELLS.toLocaleString("en")} cells, write \`size = [${rows}, ${columns}]\``);
    } else if (grid) {
      this.#editor.rewrite(resize(this.#editor.problemText ?? "", grid, rows, columns, this.#blank));
    } else {
      toast("the board can be resized once its text has been read without an error");
    }
  }
}
