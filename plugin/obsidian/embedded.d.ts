// A module that esbuild.config.mjs makes at build time.

declare module 'embedded:bridge' {
  /** dist/vaultroom.mjs: gzipped and in base64, with the SHA-256 of the unpacked file in hex. */
  const bridge: { gzipBase64: string; sha256: string };
  export default bridge;
}
