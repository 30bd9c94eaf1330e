// This build of Turndown leaves out a second DOM, which only HTML given as a string needs.
declare module 'turndown/lib/turndown.browser.cjs.js' {
  import Turndown from 'turndown';
  export default Turndown;
}

// This build of linkedom does not look for the `canvas` package. Its own types have it return `any`.
declare module 'linkedom/worker' {
  export function parseHTML(html: string): { document: Document };
}
