// What build/gallery.ts gives the page.

export interface Exhibit {
  name: string;
  description: string;
  kind: string;
  /** SVG, or the first rows of the answer if there is no board. */
  picture: string | string[][];
  /** Names and texts, the main file first. */
  files: [string, string][];
}

export interface Gallery {
  examples: Exhibit[];
  models: Exhibit[];
  variants: Exhibit[];
}
