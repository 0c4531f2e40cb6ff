declare module "virtual:gallery" {
  const gallery: import("./views/exhibit.ts").Gallery;
  export default gallery;
}
