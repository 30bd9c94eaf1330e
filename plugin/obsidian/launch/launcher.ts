import * as z from 'zod';
import {
  ADDRESS_FILE,
  addressSchema,
  DEVICE_FILE,
  deviceFolder,
  JOURNAL_FILE,
  userFolder,
  type Address,
  type Machine,
} from '../../../core/device-folder.ts';
import { DEVICE_NAME, deviceName } from '../../../core/device-name.ts';
import { codeOf, messageOf } from '../../../core/errors.ts';
import { forShell } from '../../../core/mcp-setup.ts';
import { isNewer, SERVICE_FILE } from '../../../core/service-file.ts';
import { randomHex } from '../away/writer.ts';
import { writeBridge } from './bridge-file.ts';
import { findNode, type FoundNode } from './find-node.ts';
import type { NodeModules } from './node-modules.ts';

const PROBE_TIMEOUT_MS = 5000;
const START_TIMEOUT_MS = 120_000;
/** How long a bridge has to finish its writes once it is told to end. */
const GRACE_MS = 5000;

const deviceSchema = z.object({ name: z.string().regex(DEVICE_NAME), person: z.string().optional() });
const serviceSchema = z.object({ version: z.string() });

/** The plugin's dealings with this computer: it finds, starts and ends one vault's bridge. */
export class Launcher {
  readonly #node: NodeModules;
  readonly #machine: Machine;
  readonly #vault: string;
  readonly #nodeSetting: () => string;
  #begun: Promise<unknown> | undefined;

  constructor(node: NodeModules, vaultFolder: string, nodeSetting: () => string) {
    this.#node = node;
    this.#machine = { platform: node.process.platform, home: node.os.homedir(), env: node.process.env };
    this.#vault = vaultFolder;
    this.#nodeSetting = nodeSetting;
  }

  /** The address of a bridge that seems to be running. Only connecting tells for sure. */
  async findRunning(): Promise<Address | undefined> {
    try {
      const file = `${await this.#deviceFolder()}/${ADDRESS_FILE}`;
      const address = addressSchema.parse(JSON.parse(await this.#node.fs.readFile(file, 'utf8')));
      // Flatpak hides the host's processes, so there a live bridge looks dead.
      return address.pid && (this.#machine.env.FLATPAK_ID || isAlive(this.#node, address.pid)) ? address : undefined;
    } catch {
      // `serve` mends the file, or says what is wrong with it.
      return undefined;
    }
  }

  /** Starts a bridge that lives until `signal` aborts. If one has started meanwhile, this is that one's address. */
  async serve(signal: AbortSignal): Promise<Address> {
    const line = await this.#run(['serve', '--exit-with-stdin'], signal);
    return addressSchema.parse(JSON.parse(line));
  }

  async createRoom(signal: AbortSignal): Promise<void> {
    await this.#run(['init', '--no-plugin'], signal);
  }

  /** Gives the service this plugin's bridge, if its own is older than `version`. Rejects when there is no service. */
  async updateService(version: string, signal: AbortSignal): Promise<void> {
    const text = await this.#node.fs.readFile(`${await this.#deviceFolder()}/${SERVICE_FILE}`, 'utf8');
    if (isNewer(version, serviceSchema.parse(JSON.parse(text)).version)) await this.#run(['service', 'update'], signal);
  }

  /**
   * This device's name and person. Where no bridge has ever run, it is named here and its journal is begun, so that
   * the first bridge takes what was written meanwhile for its own, and not for history.
   */
  async device(): Promise<z.infer<typeof deviceSchema>> {
    const { fs, os } = this.#node;
    const folder = await this.#deviceFolder();
    const create = (name: string, value: object) =>
      fs.writeFile(`${folder}/${name}`, new TextEncoder().encode(`${JSON.stringify(value)}\n`), {
        mode: 0o600,
        flag: 'wx',
      });
    await fs.mkdir(folder, { recursive: true, mode: 0o700 });
    // Neither replaces a file that is there. If the name cannot be had, reading it says why.
    await (this.#begun ??= Promise.allSettled([
      create(DEVICE_FILE, { name: deviceName(os.hostname(), randomHex(3)) }),
      create(JOURNAL_FILE, { since: Date.now() }),
    ]));
    return deviceSchema.parse(JSON.parse(await fs.readFile(`${folder}/${DEVICE_FILE}`, 'utf8')));
  }

  async #deviceFolder(): Promise<string> {
    return deviceFolder(this.#machine, await this.#node.fs.realpath(this.#vault));
  }

  /** Starts a command of the bridge, and resolves with the first line that it prints. */
  async #run([command = '', ...flags]: string[], signal: AbortSignal): Promise<string> {
    const file = await writeBridge(this.#node.fs, userFolder(this.#machine));
    const node = await this.#findNode([file, command, '--vault', this.#vault, ...(command === 'init' ? flags : [])]);
    signal.throwIfAborted();
    // Not in the vault: version managers obey files that they find in the current folder.
    const options = { env: node.env, cwd: this.#machine.home, windowsHide: true };
    const child = this.#node.childProcess.spawn(
      node.path,
      [file, command, '--vault', this.#vault, '--json', ...flags],
      options,
    );

    return new Promise((resolve, reject) => {
      let [output, errors] = ['', ''];
      let timer = window.setTimeout(() => {
        reject(new Error('The bridge did not start in time.'));
        end();
      }, START_TIMEOUT_MS);
      const end = () => {
        child.stdin.end();
        window.clearTimeout(timer);
        timer = window.setTimeout(() => child.kill('SIGKILL'), GRACE_MS);
      };
      signal.addEventListener('abort', end);
      // The pipe breaks when the bridge has gone first, which `close` reports.
      child.stdin.on('error', () => undefined);
      child.stderr.setEncoding('utf8').on('data', (text: string) => (errors = (errors + text).slice(-1000)));
      child.stdout.setEncoding('utf8').on('data', (text: string) => {
        if (output.includes('\n')) return;
        output += text;
        if (!output.includes('\n')) return;
        if (!signal.aborted) window.clearTimeout(timer);
        resolve(output.slice(0, output.indexOf('\n')));
      });
      child.on('error', reject).on('close', (code, killedBy) => {
        window.clearTimeout(timer);
        signal.removeEventListener('abort', end);
        reject(new Error(errors.trim() || `The bridge ended (${killedBy ?? `exit code ${code}`}).`));
      });
    });
  }

  /** `byHand` are Node's arguments for a person who has to run the command themselves. */
  async #findNode(byHand: string[]): Promise<FoundNode> {
    const { home, env: ownEnv } = this.#machine;
    const run = (program: string, args: string[], env: Machine['env']) =>
      new Promise<string>((resolve, reject) => {
        // An interactive shell ignores SIGTERM.
        const options = {
          env,
          cwd: home,
          timeout: PROBE_TIMEOUT_MS,
          killSignal: 'SIGKILL',
          windowsHide: true,
        } as const;
        const child = this.#node.childProcess.execFile(program, args, options, (error, output) =>
          error ? reject(new Error(error.message)) : resolve(output),
        );
        child.stdin?.on('error', () => undefined).end();
      });
    try {
      return await findNode(
        { ...this.#machine, list: (folder) => this.#node.fs.readdir(folder), run },
        this.#nodeSetting(),
      );
    } catch (error) {
      if (!ownEnv.FLATPAK_ID) throw error;
      const words = byHand.map(forShell);
      throw new Error(
        `${messageOf(error)}\n\nObsidian runs in Flatpak, which hides the system’s Node. Run this in a terminal, and Vaultroom goes on by itself:\n\nnode ${words.join(' ')}`,
        { cause: error },
      );
    }
  }
}

function isAlive({ process }: NodeModules, pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) !== 'ESRCH';
  }
}
