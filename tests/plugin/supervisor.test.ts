import { afterEach, expect, test, vi } from 'vitest';
import { Supervisor } from '../../plugin/obsidian/supervisor.ts';
import { Store } from '../../plugin/ui/store.ts';

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

test('a bridge that keeps dying is started six times, ever more slowly, and then only when asked', async () => {
  vi.useFakeTimers({ now: 0 });
  vi.stubGlobal('window', globalThis);
  vi.stubGlobal(
    'WebSocket',
    class {
      constructor() {
        queueMicrotask(() => this.onclose());
      }
    },
  );
  const starts = [];
  const launcher = {
    updateService: async () => {},
    findRunning: async () => undefined,
    serve: async (signal) => (starts.push({ at: Date.now(), signal }), { port: 1, token: 't', version: '1' }),
  };
  const connection = new Store({});
  const life = new AbortController();
  const running = new Supervisor({
    launcher,
    connection,
    hasRoom: async () => true,
    version: '1',
    signal: life.signal,
  }).run();

  await vi.advanceTimersByTimeAsync(600_000);
  expect(starts.map(({ at }) => at)).toEqual([0, 250, 1250, 3250, 7250, 15_250]);
  expect(starts.every(({ signal }) => signal.aborted)).toBe(true);
  expect(connection.value.state).toBe('failed');

  connection.value.action.run();
  await vi.advanceTimersByTimeAsync(100);
  life.abort();
  await running;
  expect(starts).toHaveLength(7);
});
