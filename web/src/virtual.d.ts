declare module "virtual:gallery" {
  const gallery: import("./views/exhibit.ts").Gallery;
  export default gallery;
}

declare module "virtual:module-url" {
  const url: string;
  export default url;
}
