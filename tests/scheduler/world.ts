// A real vault and real device folders, under a clock and a courier that the test drives.
import { cpSync, readdirSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { configReader } from '../../bridge/access/config.ts';
import { Device } from '../../bridge/device/device.ts';
import { Scheduler } from '../../bridge/scheduler/scheduler.ts';
import { Vault } from '../../bridge/vault/vault.ts';
import { scratchFolder, writeFiles } from '../support/folders.ts';

export const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000];
export const SCHEDULES = 'Vaultroom/Schedules';

/** Start it in the past: a note's real modification time then counts as the moment at which the change is seen. */
export class World {
  machines = [];
  /** Each try, as `{...delivery, machine, start, over, result}`. */
  tries = [];
  notices = [];
  /** Gives a try's result, and how long it `takes`. */
  respond = () => ({ end: 'answered' });

  constructor(start, files = {}) {
    this.now = Date.parse(start);
    const folder = scratchFolder();
    cpSync(new URL('../../vault-template', import.meta.url), `${folder}/Vaultroom`, { recursive: true });
    writeFiles(folder, files);
    this.vault = new Vault(folder);
  }

  addMachine() {
    this.machines.push(new Machine(this));
    return this.machines.at(-1);
  }

  write(files) {
    writeFiles(this.vault.folder, files);
    this.tell(Object.keys(files));
  }

  /** Does the watcher's work. */
  tell(paths) {
    for (const machine of this.machines) for (const path of paths) machine.scheduler?.changed(path);
  }

  notes() {
    const all = readdirSync(this.vault.folder, { recursive: true });
    return all.filter((path) => path.startsWith(SCHEDULES) && path.endsWith('.md'));
  }

  async pass(ms, isDone = () => false) {
    await setImmediate();
    for (let left = ms; !isDone();) {
      let [step, next] = [left, undefined];
      for (const machine of this.machines)
        if (!machine.isAsleep)
          for (const timer of machine.timers)
            if (timer.at - machine.awake < step || (!next && timer.at - machine.awake === step))
              [step, next] = [timer.at - machine.awake, timer];
      for (const machine of this.machines) if (!machine.isAsleep) machine.awake += step;
      this.now += step;
      left -= step;
      if (!next) return;
      next.cancel();
      next.call();
      // Millions of timers only look at the clock, and leave no promise to settle.
      if (next.ms !== 20_000) await setImmediate();
    }
  }
}

class Machine {
  awake = 0;
  isAsleep = false;
  timers = [];

  constructor(world) {
    this.world = world;
    this.device = new Device(world.vault.folder, { VAULTROOM_HOME: scratchFolder() });
  }

  /** A scheduler as a command has it, which fires nothing. */
  open() {
    const { world, device } = this;
    const clock = { now: () => world.now, after: (ms, call) => this.after(ms, call) };
    const config = configReader(world.vault, device, {});
    const scheduler = new Scheduler({ vault: world.vault, device, config, clock, onChange() {} });
    scheduler.onWrite = (path) => world.tell([path]);
    return scheduler;
  }

  async start() {
    const notify = (conversation, text) => this.world.notices.push({ conversation, text, at: this.world.now });
    this.scheduler = this.open();
    await this.scheduler.start({ deliver: (delivery) => this.#deliver(delivery), notify });
    return this.scheduler;
  }

  /** The process is gone, with no chance to write anything. */
  crash() {
    for (const one of this.#atWork()) Object.assign(one, { over: this.world.now, result: { end: 'crash' } });
    this.timers = [];
    this.scheduler = undefined;
  }

  async quit() {
    const closed = this.scheduler.close();
    for (const one of this.#atWork()) one.finish({ end: 'cut' });
    await closed;
    this.crash();
  }

  after(ms, call) {
    const cancel = () => {
      const index = this.timers.indexOf(timer);
      if (index >= 0) this.timers.splice(index, 1);
    };
    const timer = { at: this.awake + ms, ms, call, cancel };
    this.timers.push(timer);
    return cancel;
  }

  #atWork() {
    return this.world.tries.filter((one) => one.machine === this && !one.result);
  }

  #deliver(delivery) {
    const { world } = this;
    const one = { ...delivery, machine: this, start: world.now };
    const { takes = 1000, ...result } = world.respond(one);
    const began = this.awake;
    world.tries.push(one);
    return new Promise((resolve) => {
      one.finish = (given) => {
        cancel();
        if (!one.result) Object.assign(one, { over: world.now, worked: this.awake - began, result: given });
        resolve(given);
      };
      const cancel = this.after(takes, () => one.finish(result));
      delivery.signal.addEventListener('abort', () => one.finish({ end: 'stopped' }));
    });
  }
}
