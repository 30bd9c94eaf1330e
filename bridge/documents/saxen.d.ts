// The part of saxen that we use. It ships no types.
declare module 'saxen' {
  export class Parser {
    /** `attributes` gives false when they are malformed. Neither they nor text have their entities decoded. */
    on(event: 'openTag', listener: (name: string, attributes: () => Record<string, string> | false) => void): this;
    on(event: 'closeTag' | 'text' | 'cdata', listener: (nameOrText: string) => void): this;
    /** Throws at malformed XML, as `end` does. */
    write(xml: string): this;
    end(): void;
  }
}
