// Opt-in: VAULTROOM_TEST_BASE_URL is an OpenAI-compatible server, and VAULTROOM_TEST_MODEL the id of a model on it.
import { expect, test } from 'vitest';
import { makeVault } from '../support/command.ts';
import { readFiles } from '../support/folders.ts';

const { VAULTROOM_TEST_BASE_URL: url, VAULTROOM_TEST_MODEL: id } = process.env;

test.runIf(url && id)('a real model answers, and its tokens are recorded', { timeout: 600_000 }, async () => {
  const model = `local/${id.replace(/^local\//, '')}`;
  const vault = await makeVault({}, { VAULTROOM_BASE_URL: url, VAULTROOM_MODEL: model });
  const { replies } = await vault.json(['say', 'What is the capital of France? Answer in one sentence.']);
  expect(replies).toMatchObject([{ text: expect.stringContaining('Paris') }]);
  const [, transcript] = Object.entries(readFiles(vault.folder)).find(([path]) => path.includes('Chat'));
  expect(transcript).toMatch(/"usage":\{"input":\d+,"output":[1-9]/);
});
