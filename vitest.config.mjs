import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['tests/**/*.test.{ts,tsx}'],
    // It has packages of its own, and needs the app.
    exclude: ['tests/obsidian/**'],
    setupFiles: ['tests/support/clean-environment.ts'],
    testTimeout: 60_000,
    hookTimeout: 60_000,
    maxWorkers: 2,
  },
});
