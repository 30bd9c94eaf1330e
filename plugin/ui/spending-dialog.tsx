import { useEffect, useState } from 'preact/hooks';
import { formatCost } from '../../core/money.ts';
import type { Result, RoomState, Spent } from '../../core/protocol.ts';
import { Banner } from './banner.tsx';
import { Dialog } from './dialog.tsx';
import { formatDay } from './picker.tsx';
import { useRequest } from './use-request.ts';
import { useTask } from './use-task.ts';

const DAYS = 30;

type Agents = RoomState['agents'];

export function SpendingDialog({ agents, onClose }: { agents: Agents; onClose: () => void }) {
  const request = useRequest();
  const task = useTask();
  const [spending, setSpending] = useState<Result<'spending'>>();
  useEffect(() => task.run(async () => setSpending(await request('spending', { days: DAYS }))), []);
  return (
    <Dialog title="Spending" onClose={onClose}>
      {() => (
        <>
          {task.error && <Banner tone="error">{task.error}</Banner>}
          {spending && <Today {...spending} />}
          {spending && spending.rows.length > 0 && <Days rows={spending.rows} agents={agents} />}
          <small>Counted on this device, over the last {DAYS} days.</small>
        </>
      )}
    </Dialog>
  );
}

function Today({ today, dailyBudget, dailyTokens, reached }: Result<'spending'>) {
  return (
    <>
      <label class="vr-field">
        Today: {formatCost(today.cost)} of {formatCost(dailyBudget)}
        <progress value={today.cost} max={dailyBudget} />
      </label>
      {today.unpriced > 0 && (
        <label class="vr-field">
          On models with no price: {today.unpriced.toLocaleString()} of {dailyTokens.toLocaleString()} tokens
          <progress value={today.unpriced} max={dailyTokens} />
        </label>
      )}
      {reached && (
        <Banner tone="warning">
          {reached} is reached. Until tomorrow, agents do only what a person is waiting for.
        </Banner>
      )}
    </>
  );
}

function Days({ rows, agents }: { rows: Spent[]; agents: Agents }) {
  const nameOf = ({ by, purpose }: Spent) => {
    const name = agents.find(({ id }) => id === by)?.name;
    return purpose ? `${name ?? 'Room'}: ${purpose}` : (name ?? by);
  };
  const figures = (some: Spent[]) => {
    const sum = (key: 'input' | 'output' | 'cost' | 'unpriced') => some.reduce((total, row) => total + row[key], 0);
    const cost = sum('cost') === 0 && sum('unpriced') > 0 ? 'no price' : formatCost(sum('cost'));
    return [sum('input').toLocaleString(), sum('output').toLocaleString(), cost].map((figure) => <td>{figure}</td>);
  };
  return (
    <div class="vr-rows" tabIndex={0}>
      <table class="vr-spending">
        <thead>
          <tr>
            {['Day and agent', 'Tokens in', 'Out', 'Cost'].map((title) => (
              <th scope="col">{title}</th>
            ))}
          </tr>
        </thead>
        {[...new Set(rows.map(({ day }) => day))].map((day) => {
          const ofDay = rows.filter((row) => row.day === day);
          return (
            <tbody key={day}>
              <tr class="vr-total">
                <th scope="rowgroup">{formatDay(`${day}T00:00`)}</th>
                {figures(ofDay)}
              </tr>
              {ofDay.map((row) => (
                <tr>
                  <th scope="row">{nameOf(row)}</th>
                  {figures([row])}
                </tr>
              ))}
            </tbody>
          );
        })}
      </table>
    </div>
  );
}
