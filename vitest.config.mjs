import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['tests/**/*.test.{ts,tsx}'],
    // Each has packages of its own. One needs the app, the other a network namespace.
    exclude: ['tests/obsidian/**', 'tests/harnesses/**'],
    setupFiles: ['tests/support/clean-environment.ts'],
    testTimeout: 60_000,
    hookTimeout: 60_000,
    maxWorkers: 2,
  },
});
