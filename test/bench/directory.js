// Times imports, changes, the health check and refusals, while SIP calls go on. The names are made up.
// Usage: npm run bench:directory
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { ZipFile } from 'yazl';
import { encodeWav } from '../../dist/audio/wav-writer.js';
import { shippedPath } from '../../dist/shipped.js';
import { Voice } from '../../dist/voice/voice.js';
import { admission, api, request, time, withServer } from './harness.js';
import { sample, staffList } from './staff-list.js';

const voice = new Voice('rms');
const utterances = await Promise.all([`can I talk to ${sample[0].name}`, 'yes'].map((text) => voice.speak(text)));
await voice.close();

async function whileCalling(work) {
  const since = new Date().toISOString();
  const workerData = { utterances, extension: sample[0].extension };
  const thread = new Worker(shippedPath('test/bench/background-calls.js'), { workerData });
  await sleep(5000);
  await work();
  thread.postMessage('stop');
  const [seen] = await once(thread, 'message');
  const { calls } = await api(`calls?from=test-call&since=${since}`);
  const repliesMs = await Promise.all(calls.map(async ({ id }) => (await api(`calls/${id}`)).turns[0].replyMs));
  console.log('Calls meanwhile:', JSON.stringify({ ...seen, slowestReplyMs: Math.max(...repliesMs) }));
}

async function timeChanges() {
  const change = (run) =>
    api(`entries/${sample[1].id}`, 'PATCH', { name: `Frederick Lancaster${'s'.repeat(run % 2)}` });
  await time('Change a name, until a new call can recognize it', 11, (run) => change(run).then(admission));
}

async function zipOf(content) {
  const zip = new ZipFile();
  zip.addBuffer(content, 'xl/worksheets/sheet1.xml');
  zip.end();
  return Buffer.concat(await zip.outputStream.toArray());
}

async function timeRefusals() {
  const cases = [
    ['a file of 51 MB', 'imports', Buffer.alloc(51e6, 'a')],
    [
      '200,001 rows in 49 MB',
      'imports',
      Buffer.from(`name,extension,notes\n${`A,1,${'n'.repeat(240)}\n`.repeat(200_001)}`),
    ],
    ['a workbook that unpacks to 1 GB', 'imports', await zipOf(Buffer.alloc(1e9))],
    ['a workbook of 250,000 rows', 'imports', await zipOf(Buffer.from('<row><c><v>1</v></c></row>'.repeat(250_000)))],
    ['a clip of 61 s', 'trials/audio', encodeWav(new Int16Array(61 * 8000))],
  ];
  for (const [what, path, body] of cases) {
    await time(`Refuse ${what}`, 1, async () =>
      assert.match((await (await request(path, 'POST', body)).json()).detail, /at most|limit|longer than/),
    );
  }
}

await withServer({}, async () => {
  console.log('\n240 entries');
  await whileCalling(() => sleep(10_000));
  await whileCalling(timeChanges);

  console.log('\n20,000 entries');
  const file = staffList(20_000);
  await whileCalling(async () => {
    const load = async (bytes) => assert.equal((await api('imports', 'POST', bytes)).entries.length, 20_000);
    await time('Import as CSV', 1, () => load(file));
    await time('Then, until a new call can recognize them', 1, admission);
    await time('Health check', 1, async () => console.log(JSON.stringify((await api('directory/health')).counts)));
    const workbook = Buffer.from(await (await request('exports/directory?format=xlsx')).arrayBuffer());
    await time('Import again as xlsx', 1, () => load(workbook));
    await timeChanges();
  });
  assert.equal((await api('trials/text', 'POST', { text: 'Frederick Lancaster' })).candidates[0].id, sample[1].id);

  console.log();
  await timeRefusals();
});
