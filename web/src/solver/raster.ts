// Turns the library's SVG into PNG inside the worker, where a browser does not draw SVG. The page would freeze over
// the SVG of a million cells.
//
// This reads only what render/picture/svg.rs writes: one element to a line, of five sorts.

type Attributes = Record<string, string | undefined>;

const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', "#39": "'" };

export function unescaped(text: string): string {
  return text.replace(/&([^;]+);/g, (entity, name: string) => ENTITIES[name] ?? entity);
}

function attributesOf(tag: string): Attributes {
  const pairs = [...tag.matchAll(/([\w-]+)="([^"]*)"/g)].map(([, name = "", value]) => [name, value] as const);
  return Object.fromEntries(pairs);
}

function draw(pen: OffscreenCanvasRenderingContext2D, line: string, font: string): void {
  const [, sort, tag = "", text = ""] = /^<(\w+)([^>]*)>([^<]*)/.exec(line) ?? [];
  const attributes = attributesOf(tag);
  const number = (name: string) => Number(attributes[name]);
  pen.fillStyle = pen.strokeStyle = attributes.stroke ?? attributes.fill ?? "#000";
  pen.globalAlpha = Number(attributes["fill-opacity"] ?? attributes["stroke-opacity"] ?? 1);
  if (sort === "rect") {
    pen.fillRect(number("x"), number("y"), number("width"), number("height"));
  } else if (sort === "path") {
    // Runs of cells of one colour
    const cell = Number(/[\d.]+/.exec(attributes.transform ?? "")?.[0]);
    for (const [, column, row, length] of (attributes.d ?? "").matchAll(/M(\d+) (\d+)h(\d+)/g)) {
      pen.fillRect(Number(column) * cell, Number(row) * cell, Number(length) * cell, cell);
    }
  } else if (sort === "circle") {
    pen.beginPath();
    pen.arc(number("cx"), number("cy"), number("r"), 0, 2 * Math.PI);
    pen.fill();
  } else if (sort === "polyline") {
    pen.lineWidth = number("stroke-width");
    pen.stroke(new Path2D(`M${attributes.points ?? ""}`));
  } else if (sort === "text") {
    const anchor = attributes["text-anchor"];
    pen.save();
    pen.translate(number("x"), number("y"));
    if (attributes.transform !== undefined) pen.rotate(-Math.PI / 2);
    pen.font = `${number("font-size")}px ${font}`;
    pen.textAlign = anchor === "middle" ? "center" : anchor === "end" ? "right" : "left";
    pen.fillText(unescaped(text), 0, 0.35 * number("font-size"));
    pen.restore();
  }
}

/** A phone draws no canvas with more pixels, and no browser one with a longer side. */
const MOST = { pixels: 1 << 24, side: 1 << 14 };

export function rasterised(svg: string): Promise<Blob> {
  const [root = "", ...lines] = svg.split("\n");
  const attributes = attributesOf(root);
  const [left = 0, top = 0, width = 1, height = 1] = (attributes.viewBox ?? "").split(" ").map(Number);
  const scale = Math.min(1, Math.sqrt(MOST.pixels / (width * height)), MOST.side / Math.max(width, height));
  const canvas = new OffscreenCanvas(Math.max(1, Math.floor(width * scale)), Math.max(1, Math.floor(height * scale)));
  const pen = canvas.getContext("2d", { willReadFrequently: true });
  if (!pen) throw new RangeError("no memory for a canvas");
  pen.fillStyle = "#fff";
  pen.fillRect(0, 0, canvas.width, canvas.height);
  // Cells begin on whole pixels, so that their edges stay sharp.
  pen.setTransform(scale, 0, 0, scale, Math.round(-left * scale), Math.round(-top * scale));
  pen.lineCap = pen.lineJoin = "round";
  for (const line of lines) draw(pen, line, attributes["font-family"] ?? "sans-serif");
  return canvas.convertToBlob();
}
