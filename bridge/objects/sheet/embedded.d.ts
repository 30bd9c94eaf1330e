// Made at build time by esbuild.config.mjs.
declare module 'embedded:formulaEngine' {
  /** WebAssembly, compressed with Brotli, in base64. */
  const packed: string;
  export default packed;
}
