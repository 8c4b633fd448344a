// Times the call log's filters and reports over a million made-up calls.
// Usage: npm run bench:calls -- [DAYS that the calls are spread over, by default 365]
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { shippedPath } from '../../dist/shipped.js';
import { daysAgo } from '../../dist/time.js';
import { api, time, withServer } from './harness.js';

const days = Number(process.argv[2] ?? 365);
const fill = (folder) =>
  once(new Worker(shippedPath('test/bench/made-up-calls.js'), { workerData: { folder, days } }), 'exit');

const FILTERS = [
  '',
  `since=${daysAgo(days / 2)}&until=${daysAgo(days / 2 - 7)}`,
  'from=2125000000',
  'from=2125190000',
  'to=500',
  'to=504',
  'entryId=e0',
  'entryId=e1999',
  'outcome=transferred',
  'outcome=failed',
  'maxConfidence=0.5',
  'labelled=true',
  'from=2125000000&to=504&entryId=e0',
  'entryId=e0&labelled=true',
  'labelled=false&outcome=hung-up&minConfidence=0.2&maxConfidence=0.8',
  'to=504&outcome=failed',
  'entryId=e0&outcome=hung-up&maxConfidence=0.5',
  'labelled=true&outcome=failed',
  // Nothing matches these, so no page fills early.
  'outcome=transferred&maxConfidence=0.2',
  'to=999&outcome=transferred',
  'to=500&outcome=interrupted',
  'entryId=e0&to=999',
  'to=999&minConfidence=0.9',
  'entryId=e0&outcome=interrupted',
  'from=2125000000&outcome=interrupted',
];

await withServer(
  {},
  async () => {
    for (const filter of FILTERS) {
      const { calls } = await api(`calls?${filter}`);
      await time(`${calls.length} calls for "${filter}"`, 11, () => api(`calls?${filter}`));
    }
    const month = `report?since=${daysAgo(31)}&timeZone=America/New_York`;
    await time(`A month's report, of ${(await api(month)).calls} calls`, 11, () => api(month));
  },
  fill,
);
