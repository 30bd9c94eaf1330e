// What holds back turns that no person is waiting for.
import { LIMITS } from '../../core/limits.ts';
import type { Agent } from '../../core/notes.ts';
import { agentDay } from '../../core/zones.ts';
import type { Config } from '../access/config.ts';
import type { Spending } from '../device/spending.ts';

interface Refusal {
  cause: string;
  /** The cause, the first time that day. */
  notice?: string;
}

/** An agent's day may lie in so many of this machine's. */
const DAYS = 3;

const dayMark = (agent: Agent) => `turn ${agent.id} ${agentDay(agent, Date.now()).date}`;

/** Counts a turn that may run, and refuses one that may not. `root` began its chain of hand-offs. */
export function admit(spending: Spending, config: Config, agent: Agent, root?: string): Refusal | undefined {
  const { HAND_OFFS_PER_MESSAGE: chained } = LIMITS;
  const chain = `chain ${root}`;
  const spent = pastPerDay(spending, agent);
  const refusal =
    pastBudget(spending, config) ??
    (spent === undefined ? undefined : refuse(spending, `${dayMark(agent)} refused`, spent));
  if (refusal) return refusal;
  if (root !== undefined && spending.count(chain) >= chained) {
    const cause = `One message has led to ${chained} hand-offs (HAND_OFFS_PER_MESSAGE), so they stop here. Mention an agent to go on.`;
    return refuse(spending, `${chain} refused`, cause);
  }
  if (root !== undefined) spending.record({ mark: chain });
  countTurn(spending, agent);
  return undefined;
}

export function countTurn(spending: Spending, agent: Agent): void {
  spending.record({ mark: dayMark(agent) });
}

/** Says so when the agent has had all the firings and messages from agents that its day allows. */
export function pastPerDay(spending: Spending, agent: Agent): string | undefined {
  if (spending.count(dayMark(agent), DAYS) < agent.perDay) return undefined;
  return `${agent.name} has had today's ${agent.perDay} firings and messages from agents (perDay in ${agent.path}). Until tomorrow it answers only people.`;
}

export function pastBudget(spending: Spending, config: Config): Refusal | undefined {
  const [reached, cause] = [spending.reached(), budgetReached(spending, config)];
  return reached && cause ? refuse(spending, `${reached} ${config.budget[reached]}`, cause) : undefined;
}

/** Says so when today's budget is spent. */
export function budgetReached(spending: Spending, config: Config): string | undefined {
  const reached = spending.reached();
  if (!reached) return undefined;
  const limit = config.budget[reached];
  const amount =
    reached === 'dailyBudget' ? `$${limit}` : `${limit.toLocaleString('en')} tokens on models with no price`;
  return `This device has reached today's budget of ${amount}. Until tomorrow, agents answer only when a person asks. To go on, raise ${reached} in [[${config.root}/Vaultroom|Vaultroom]].`;
}

function refuse(spending: Spending, mark: string, cause: string): Refusal {
  if (spending.count(mark) > 0) return { cause };
  spending.record({ mark });
  return { cause, notice: cause };
}
