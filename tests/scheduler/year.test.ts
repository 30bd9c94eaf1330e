// A year of two devices that sleep, crash and have their clocks set. What should have fired is worked out here from
// Intl alone, with neither croner nor the scheduler's calendar.
import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { describe, expect, beforeAll, test } from 'vitest';
import { DAY, HOUR, MINUTE, World } from './world.ts';

const START = '2023-01-01T00:07:00Z';
const END = Date.parse(START) + 365 * DAY;
const LIMIT = 10 * MINUTE;
const AGENTS = {
  york: { zone: 'America/New_York', late: 'fire' },
  berlin: { zone: 'Europe/Berlin', late: 'skip' },
  howe: { zone: 'Australia/Lord_Howe', late: 'fire' },
  chile: { zone: 'America/Santiago', late: 'fire' },
  nepal: { zone: 'Asia/Kathmandu', late: 'skip' },
};
// Most lie in an hour that their zone skips or repeats.
const CRONS = [
  { agent: 'york', cron: '30 2 * * *', times: ['02:30'] },
  { agent: 'york', cron: '30 1 * * 0', times: ['01:30'], days: ['Sun'] },
  { agent: 'berlin', cron: '30 2 * * *', times: ['02:30'] },
  { agent: 'howe', cron: '15 2 * * 0,3', times: ['02:15'], days: ['Sun', 'Wed'] },
  { agent: 'chile', cron: '0 0 * * 0,6', times: ['00:00'], days: ['Sun', 'Sat'] },
  { agent: 'chile', cron: '0,15,30 9 * * 2', times: ['09:00', '09:15', '09:30'], days: ['Tue'] },
  { agent: 'nepal', cron: '0 6 * * 1-5', times: ['06:00'], days: ['Mon', 'Tue', 'Wed', 'Thu', 'Fri'] },
];

/** What the zone's clocks show, at every quarter of an hour. */
const readings = new Map(
  Object.values(AGENTS).map(({ zone }) => {
    const format = new Intl.DateTimeFormat('sv', { timeZone: zone, dateStyle: 'short', timeStyle: 'short' });
    const first = Date.parse('2022-12-31T00:00Z');
    const instants = Array.from({ length: 380 * 96 }, (_, index) => first + index * 15 * MINUTE);
    return [zone, instants.map((at) => ({ at, shown: format.format(at) }))];
  }),
);

/** The first moment at which the clocks show this, or anything later. */
function firstShowing(zone, wanted) {
  const nearby = Math.max(0, Math.floor((Date.parse(`${wanted}Z`) - Date.parse('2023-01-01T00:00Z')) / 15 / MINUTE));
  return readings
    .get(zone)
    .slice(nearby, nearby + 300)
    .find(({ shown }) => shown >= wanted).at;
}

function timesOf({ agent, times, days }) {
  return Array.from({ length: 372 }, (_, index) => new Date(Date.UTC(2023, 0, 1 + index)))
    .filter((day) => days?.includes(day.toUTCString().slice(0, 3)) ?? true)
    .flatMap((day) => times.map((time) => firstShowing(AGENTS[agent].zone, `${day.toJSON().slice(0, 10)} ${time}`)))
    .filter((at) => at > Date.parse(START));
}

function nextMidnight(agent, after) {
  const later = readings.get(AGENTS[agent].zone).filter(({ at }) => at > after - 15 * MINUTE);
  return later.find(({ shown }) => shown.slice(0, 10) > later[0].shown.slice(0, 10)).at;
}

async function liveAYear(seed) {
  const numbers = await fc.sample(fc.noBias(fc.nat(999_999)), { seed, numRuns: 30_000 });
  const between = (least, most) => least + Math.floor((numbers.pop() / 1e6) * (most - least));
  const pick = (choices) => choices[between(0, choices.length)];
  const notes = Object.entries(AGENTS).map(([id, { zone, late }]) => [
    `Vaultroom/Agents/${id}.md`,
    `---\nname: ${id}\ntimeZone: ${zone}\nlate: ${late}\nfiringLimit: 10m\n---\n`,
  ]);
  const world = new World(START, Object.fromEntries(notes));
  const machines = [world.addMachine(), world.addMachine()];
  for (const machine of machines) await machine.start();
  const textOf = ({ path }) => (world.vault.stat(path) ? readFileSync(world.vault.absolute(path), 'utf8') : undefined);
  const jobs = new Map();
  const add = async (machine, request, times) => {
    const conversation = `general/${jobs.size}`;
    const { id, path } = await machine.scheduler.schedule({ ...request, conversation, message: 'Check.' });
    const job = { ...request, id, path, conversation, times, owners: [{ from: 0, machine }], pauses: [] };
    jobs.set(id, Object.assign(job, { text: textOf(job) }));
  };
  for (const [index, job] of CRONS.entries()) await add(machines[index % 2], job, timesOf(job));

  let outage = 0;
  world.respond = (one) => {
    const job = jobs.get(one.job);
    Object.assign(one, { owner: job.owners.at(-1).machine, isNoteIntact: textOf(job) === job.text });
    one.overlaps = world.tries.findLast((other) => other.job === one.job && !other.result) !== undefined;
    const [roll, takes] = [between(0, 100), between(1, 500) * 1000 + 1];
    if (world.now < outage || roll < 8) return { end: 'failed', cause: 'The provider refused.', takes };
    if (roll < 11) return { end: 'answered', takes: 2 * DAY };
    if (roll < 15) return { end: 'held', until: 'day', cause: 'Past perDay.', takes: 0 };
    return { end: roll < 40 ? 'silent' : 'answered', takes };
  };

  /** The stretches of the wall clock in which a machine could not fire, or its clock was set. */
  const upsets = [];
  const upset = async (kind, affected, work) => {
    const from = world.now;
    await work();
    for (const machine of affected) upsets.push({ kind, machine, from, to: world.now });
  };
  const away = () => world.pass(pick([between(1000, 5 * MINUTE), between(HOUR, 9 * HOUR), between(DAY, 4 * DAY)]));
  const down = (machine, kind) =>
    upset(kind, [machine], async () => {
      await machine[kind]();
      await away();
      await machine.start();
    });
  const untilFiring = async () => {
    const count = world.tries.length;
    await world.pass(2 * DAY, () => world.tries.length > count);
    return world.tries.at(-1).machine;
  };
  const restingJob = async () => {
    const job = pick([...jobs.values()].filter(({ cron }) => cron));
    const { scheduler } = job.owners.at(-1).machine;
    const [{ state }] = await scheduler.list({ conversation: job.conversation });
    return state === 'waiting' ? job : undefined;
  };
  const oneOff = (machine) => {
    const minutes = between(1, 3000);
    const due = Math.ceil(world.now / 1000) * 1000 + minutes * MINUTE;
    return add(machine, { agent: pick(Object.keys(AGENTS)), in: `${minutes}m` }, [due]);
  };
  const events = [
    oneOff,
    oneOff,
    oneOff,
    (machine) =>
      upset('sleep', [machine], async () => {
        machine.isAsleep = true;
        await away();
        machine.isAsleep = false;
      }),
    (machine) => down(machine, pick(['crash', 'quit'])),
    async () => down(await untilFiring(), pick(['crash', 'crash', 'quit'])),
    () => upset('clock', machines, () => (world.now += between(-2 * HOUR, 5 * HOUR))),
    () => (outage = world.now + pick([0, 0, HOUR, 3 * DAY])),
    async function revert() {
      const job = [...jobs.values()].findLast((one) => !textOf(one));
      if (job) world.write({ [job.path]: job.text });
    },
    async function move(machine) {
      const job = await restingJob();
      if (!job) return;
      await machine.scheduler.change(job.id, 'move-here');
      Object.assign(job, { text: textOf(job) }).owners.push({ from: world.now, machine });
    },
    async function pause(machine) {
      const [job, from] = [await restingJob(), world.now];
      if (!job) return;
      await machine.scheduler.change(job.id, 'pause');
      await away();
      await machine.scheduler.change(job.id, 'resume');
      job.pauses.push({ from, to: world.now + 1000 });
    },
  ];
  while (world.now < END - 9 * DAY) {
    await world.pass(between(3 * HOUR, 20 * HOUR));
    await pick(events)(pick(machines));
  }
  await world.pass(END - world.now);

  for (const job of jobs.values()) {
    job.tries = world.tries.filter((one) => one.job === job.id);
    job.firings = [...Map.groupBy(job.tries, ({ firing }) => firing).values()];
  }
  return { world, upsets, jobs: [...jobs.values()], textOf };
}

describe.each((process.env.VAULTROOM_TEST_SEEDS ?? '1').split(',').map(Number))('a year, with seed %i', (seed) => {
  let world, upsets, jobs, textOf;
  beforeAll(async () => void ({ world, upsets, jobs, textOf } = await liveAYear(seed)), 300_000);

  const say = (job, time) => `${job.agent} ${job.cron ?? job.in} at ${new Date(time).toJSON()}`;
  const ownerAt = (job, time) => job.owners.findLast(({ from }) => from <= time).machine;
  const isCalm = (machine, from, to) =>
    !upsets.some(
      (one) =>
        one.machine === machine &&
        Math.min(one.from, one.to) - MINUTE <= to &&
        from <= Math.max(one.from, one.to) + MINUTE,
    );
  const isPaused = (job, time) => job.pauses.some(({ from, to }) => from <= time && time <= to);
  const isBusy = (job, time) =>
    job.firings.some((tries) => tries[0].due < time && time <= (tries.at(-1).over ?? Infinity));
  const count = (tries, end) => tries.filter(({ result }) => result?.end === end).length;
  const isGivenUp = (tries) =>
    count(tries, 'failed') === 6 || count(tries, 'stopped') > 0 || count(tries, 'crash') === 2;
  const pairs = (items) => items.slice(1).map((item, index) => [items[index], item]);
  const retries = (end) =>
    jobs.flatMap((job) =>
      job.firings.flatMap((tries) =>
        pairs(tries)
          .filter(([one]) => one.result.end === end)
          .map(([one, next]) => ({ job, tries, one, next })),
      ),
    );

  test('a job fires only at its times, never early, on its one device, and not while paused', () => {
    for (const job of jobs)
      for (const { due, machine, owner } of job.tries)
        expect([job.times.includes(due), machine === owner, isPaused(job, due)], say(job, due)).toEqual([
          true,
          true,
          false,
        ]);
    for (const job of jobs) for (const [{ due, start }] of job.firings) expect(start).toBeGreaterThanOrEqual(due);
    expect(jobs.filter(({ tries }) => new Set(tries.map(({ machine }) => machine)).size === 2)).not.toEqual([]);
  });

  test('every time that finds its device awake and the job at rest fires to the millisecond', () => {
    const expected = jobs.flatMap((job) =>
      job.times
        .filter(
          (time) => time < END && isCalm(ownerAt(job, time), time, time) && !isPaused(job, time) && !isBusy(job, time),
        )
        .map((time) => ({ job, time })),
    );
    for (const { job, time } of expected)
      expect(job.tries.find(({ due }) => due === time)?.start, say(job, time)).toBe(time);
    expect(expected.length).toBeGreaterThan(1000);
  });

  test('a firing’s id stands for one job and one instant', () => {
    const distinct = (key) => new Set(world.tries.map(key)).size;
    expect(distinct(({ firing }) => firing)).toBe(distinct(({ job, due }) => `${job} ${due}`));
    expect(distinct(({ firing }) => firing)).toBe(distinct(({ firing, job, due }) => `${firing} ${job} ${due}`));
  });

  test('after sleep or downtime a missed job fires once or is skipped, as late says', () => {
    const seen = { fire: 0, skip: 0, several: 0 };
    for (const { machine, from, to } of upsets)
      for (const job of jobs.filter((one) => ownerAt(one, from) === machine)) {
        const missed = job.times.filter((time) => time > from + 1 && time <= to + 20_000);
        if (missed.length === 0 || isBusy(job, missed[0]) || missed.at(-1) > to - MINUTE) continue;
        const { late } = AGENTS[job.agent];
        const fired = job.firings.map(([first]) => first).filter(({ due }) => missed.includes(due));
        expect(
          fired.map(({ due }) => due),
          say(job, to),
        ).toEqual(late === 'fire' ? missed.slice(-1) : []);
        for (const { start } of fired) expect(start - to).toBeLessThanOrEqual(20_000);
        seen[late]++;
        if (missed.length > 1) seen.several++;
      }
    expect(Math.min(...Object.values(seen))).toBeGreaterThan(10);
  });

  test('a job never overlaps itself, and never catches up', () => {
    for (const job of jobs) {
      expect(job.tries.filter(({ overlaps }) => overlaps)).toEqual([]);
      for (const [tries, [next]] of pairs(job.firings))
        expect(next.due, say(job, next.due)).toBeGreaterThan(tries.at(-1).over);
    }
  });

  test('a firing that has ended is never sent again, and one that has not is never lost', () => {
    for (const job of jobs)
      for (const tries of job.firings) {
        const isOver = (some) => {
          const { end } = some.at(-1).result ?? {};
          return isGivenUp(some) || end === 'answered' || end === 'silent' || (end === 'held' && Boolean(job.cron));
        };
        const overAt = tries.findIndex((_, index) => isOver(tries.slice(0, index + 1)));
        if (tries.at(-1).start < END - 2 * DAY) expect(overAt, say(job, tries[0].due)).toBe(tries.length - 1);
      }
    expect(Math.min(retries('crash').length, retries('cut').length)).toBeGreaterThan(3);
  });

  test('a failed firing is retried after 1, 2, 4, 8 and 16 minutes', () => {
    const waits = new Set();
    for (const { job, tries, one, next } of retries('failed')) {
      const minutes = 2 ** count(tries.slice(0, tries.indexOf(one)), 'failed');
      if (!isCalm(one.machine, one.over, one.over + minutes * MINUTE)) continue;
      expect(next.start - one.over, say(job, one.due)).toBe(minutes * MINUTE);
      waits.add(minutes);
    }
    expect([...waits].sort((a, b) => a - b)).toEqual([1, 2, 4, 8, 16]);
  });

  test('a firing is stopped at its limit, in which sleep does not count', () => {
    const stopped = world.tries.filter(({ result }) => result?.end === 'stopped');
    expect(new Set(stopped.map(({ worked }) => worked))).toEqual(new Set([LIMIT]));
    expect(world.tries.filter(({ worked }) => worked > LIMIT)).toEqual([]);
  });

  test('each firing that is given up is in the log, and a run of them has one notice', () => {
    const log = world.machines.map(({ device }) => readFileSync(device.path('bridge.log'), 'utf8')).join('');
    for (const job of jobs) {
      const failing = new Set();
      let notices = 0;
      for (const tries of job.firings) {
        const [{ machine }] = tries;
        if (isGivenUp(tries) && !failing.has(machine)) notices++;
        if (isGivenUp(tries)) failing.add(machine);
        else if (count(tries, 'answered') + count(tries, 'silent') > 0) failing.delete(machine);
      }
      expect(world.notices.filter(({ conversation }) => conversation === job.conversation)).toHaveLength(notices);
      expect(log.split(`job ${job.id} due at`).length - 1).toBe(job.firings.filter(isGivenUp).length);
    }
    expect(log).not.toMatch(/firing job|following job/);
  });

  test('past perDay, a one-off job waits for the agent’s next day', () => {
    for (const { job, one, next } of retries('held')) {
      const midnight = nextMidnight(job.agent, one.over);
      if (isCalm(one.machine, one.over, midnight)) expect(next.start, say(job, one.due)).toBe(midnight);
    }
    expect(retries('held')).not.toEqual([]);
  });

  test('firing rewrites no note, and a one-off job’s stays until its firing ends', () => {
    expect(world.tries.filter(({ isNoteIntact }) => !isNoteIntact)).toEqual([]);
    const oneOffs = jobs.filter(({ cron }) => !cron);
    const worked = ({ tries }) => count(tries, 'answered') + count(tries, 'silent') > 0;
    for (const job of oneOffs) {
      if (!worked(job)) expect(textOf(job)).toBe(job.text);
      else expect(world.vault.stat(`.trash/${job.path}`)).toBeDefined();
      if (AGENTS[job.agent].late === 'fire') expect(job.firings).toHaveLength(1);
    }
    // These were brought back by a revert.
    expect(oneOffs.filter((job) => worked(job) && textOf(job))).not.toEqual([]);
  });
});
