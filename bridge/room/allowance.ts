// What holds back turns that no person is waiting for.
import { LIMITS } from '../../core/limits.ts';
import type { Config } from '../access/config.ts';
import type { Spending } from '../device/spending.ts';

/** Counts a turn that may run. For one that may not, `notice` is given the first time that day. */
export function admit(spending: Spending, config: Config, agent: string): { isAllowed: boolean; notice?: string } {
  const refuse = (mark: string, notice: string) => {
    if (spending.count(mark) > 0) return { isAllowed: false };
    spending.record({ mark });
    return { isAllowed: false, notice };
  };
  const reached = spending.reached();
  if (reached) {
    const limit = config.budget[reached];
    const amount =
      reached === 'dailyBudget' ? `$${limit}` : `${limit.toLocaleString('en')} tokens on models with no price`;
    return refuse(
      `${reached} ${limit}`,
      `This device has reached today's budget of ${amount}. Until tomorrow, agents answer only when a person asks. To go on, raise ${reached} in [[${config.root}/Vaultroom|Vaultroom]].`,
    );
  }
  const most = LIMITS.UNATTENDED_TURNS_PER_DAY;
  if (spending.count(`turn ${agent}`) >= most) {
    return refuse(
      `turns ${agent}`,
      `${agent} has had ${most} turns today that no person asked for (UNATTENDED_TURNS_PER_DAY). Until tomorrow it answers only people.`,
    );
  }
  spending.record({ mark: `turn ${agent}` });
  return { isAllowed: true };
}
