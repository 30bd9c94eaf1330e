// The package's own types are declared under its former name.
declare module '@mixmark-io/domino' {
  const domino: { createDocument(html: string, force: boolean): Document };
  export default domino;
}
