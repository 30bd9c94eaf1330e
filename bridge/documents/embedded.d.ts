// Made at build time by esbuild.config.mjs.
declare module 'embedded:characterMaps' {
  const maps: import('./character-maps.ts').PackedMaps;
  export default maps;
}
