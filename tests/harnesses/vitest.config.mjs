import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['tests/harnesses/*.test.ts'],
    setupFiles: ['tests/support/clean-environment.ts'],
    testTimeout: 300_000,
    hookTimeout: 60_000,
    maxWorkers: 2,
  },
});
