// What holds back turns that no person is waiting for.
import { LIMITS } from '../../core/limits.ts';
import type { Config } from '../access/config.ts';
import type { Spending } from '../device/spending.ts';

interface Refusal {
  /** Given the first time that day. */
  notice?: string;
}

/** Counts a turn that may run, and refuses one that may not. `root` began its chain of hand-offs. */
export function admit(spending: Spending, config: Config, agent: string, root?: string): Refusal | undefined {
  const { UNATTENDED_TURNS_PER_DAY: daily, HAND_OFFS_PER_MESSAGE: chained } = LIMITS;
  const counts = [
    {
      mark: `turn ${agent}`,
      most: daily,
      notice: `${agent} has had ${daily} turns today that no person asked for (UNATTENDED_TURNS_PER_DAY). Until tomorrow it answers only people.`,
    },
    {
      mark: `chain ${root}`,
      most: chained,
      notice: `One message has led to ${chained} hand-offs (HAND_OFFS_PER_MESSAGE), so they stop here. Mention an agent to go on.`,
    },
  ].slice(0, root === undefined ? 1 : 2);
  const full = counts.find(({ mark, most }) => spending.count(mark) >= most);
  const refusal = pastBudget(spending, config) ?? (full && refuse(spending, `${full.mark} refused`, full.notice));
  if (!refusal) for (const { mark } of counts) spending.record({ mark });
  return refusal;
}

export function pastBudget(spending: Spending, config: Config): Refusal | undefined {
  const reached = spending.reached();
  if (!reached) return undefined;
  const limit = config.budget[reached];
  const amount =
    reached === 'dailyBudget' ? `$${limit}` : `${limit.toLocaleString('en')} tokens on models with no price`;
  return refuse(
    spending,
    `${reached} ${limit}`,
    `This device has reached today's budget of ${amount}. Until tomorrow, agents answer only when a person asks. To go on, raise ${reached} in [[${config.root}/Vaultroom|Vaultroom]].`,
  );
}

function refuse(spending: Spending, mark: string, notice: string): Refusal {
  if (spending.count(mark) > 0) return {};
  spending.record({ mark });
  return { notice };
}
