// Whole conversations with real recordings, on a virtual clock.
// Usage: npm run bench:conversation -- MANIFEST DIRECTORY_CSV [caller|answers|barge-in|strangers...] [--every N] [--only CONDITION] [--verbose]
import { parseArgs } from 'node:util';
import { spelledBy } from '../../../dist/directory/keypad-spelling.js';
import { outOf, PADDING_MS, percentile, readRecordings } from './recordings.js';
import { openVirtualLine } from './virtual-line.js';

const options = { every: { type: 'string', default: '1' }, only: { type: 'string' }, verbose: { type: 'boolean' } };
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const [manifest, directoryFile, ...chosen] = positionals;
const { entries, of, requests } = await readRecordings(manifest, directoryFile);
const URGENT = { phrases: ['emergency', 'gas leak', 'chest pain', 'ambulance', 'fire'], destination: '555' };
const line = await openVirtualLine(entries, {
  urgent: chosen.includes('strangers') || chosen.length === 0 ? [URGENT] : [],
});

/** With `isSteady`, the noise of the caller's recording goes on through the whole call. */
const CONDITIONS = [
  { label: 'clean', condition: 'clean' },
  { label: 'noisy', condition: 'noisy' },
  { label: 'noise throughout', condition: 'noisy', isSteady: true },
].filter(({ label }) => (values.only ?? label) === label);
const some = (items) => items.filter((_, index) => (index >> 1) % Number(values.every) === 0);
const count = (items, holds) => items.filter(holds).length;
const show = (clip, call, note = '') => {
  const turns = call.turns.map(
    ({ speech, reply }) => `[${speech?.command ?? speech?.candidates[0]?.confidence ?? ''}] ${reply}`,
  );
  if (values.verbose) console.log(clip.path.split('/').slice(-2).join('/'), note, turns.join(' | '));
};

/** Keys that spell just one entry, and so lead to a question about it. */
const spelling = Array.from({ length: 778 }, (_, index) => `${222 + index}`).find(
  (keys) => spelledBy(keys, entries).length === 1,
);

/** Says a clip, and waits for the reply to begin. */
async function speak(call, { samples }) {
  const startMs = call.nowMs;
  await call.play(samples);
  await call.until(() => call.repliesMs.at(-1) > Math.max(startMs, (call.clearsMs.at(-1) ?? 0) - 1));
  return startMs;
}

/** Answers questions truthfully, tries its other recording when asked again, and never interrupts a wrong transfer. */
async function converse({ clip, other, wanted, nameEndMs }, { condition, isSteady }, seed) {
  const call = line.dial({ noise: isSteady ? (clip.set === 'name' ? other : clip).noise : undefined });
  await call.listen();
  const startMs = await speak(call, clip);
  const firstReplyMs = call.repliesMs.find((ms) => ms > startMs) - startMs - nameEndMs;
  let [turns, tries] = [1, 0];
  for (await call.listen(); !call.isOver; await call.listen(), turns++) {
    const { reply } = call.turns.at(-1);
    const isWanted = (text) => `${text},`.startsWith(`${wanted.name},`) || text === `extension ${wanted.extension}`;
    const asked = /^Did you say (.*?)\?/.exec(reply)?.[1];
    const listed = [...reply.matchAll(/For (?!the operator)(.*?), press/g)].map(([, name]) => name);
    const answers = of(condition, 'yes-no').filter(
      ({ expected }) => expected.value === (asked && isWanted(asked) ? 'yes' : 'no'),
    );
    if (listed.some(isWanted)) await call.press(`${listed.findIndex(isWanted) + 1}#`);
    else
      await speak(
        call,
        asked || listed.length > 0 ? answers[(seed + turns) % answers.length] : ++tries % 2 ? other : clip,
      );
  }
  const reached =
    call.extension === wanted.extension
      ? 'right'
      : call.extension === '0'
        ? 'operator'
        : call.extension
          ? 'wrong'
          : 'nobody';
  if (reached !== 'right' || turns > 2 || firstReplyMs < 0)
    show(clip, call, `${wanted.name}: ${reached}, reply at ${firstReplyMs}`);
  return { reached, turns, firstReplyMs, set: clip.set };
}

const PARTS = {
  async caller(setting) {
    const calls = [];
    for (const [seed, request] of some(requests(setting.condition)).entries())
      calls.push(await converse(request, setting, seed));
    const share = (reached) =>
      outOf(
        count(calls, (call) => call.reached === reached),
        calls.length,
      );
    const [names, sentences] = ['name', 'sentence'].map((set) =>
      calls.filter((call) => call.set === set).map(({ firstReplyMs }) => firstReplyMs),
    );
    return {
      ...Object.fromEntries(['right', 'wrong', 'operator', 'nobody'].map((reached) => [reached, share(reached)])),
      turns: Number((calls.reduce((sum, { turns }) => sum + turns, 0) / calls.length).toFixed(3)),
      'sentences cut off': outOf(
        count(sentences, (ms) => ms < 0),
        sentences.length,
      ),
      'wait after a name, ms: median, 95%': [0.5, 0.95].map((part) => percentile(names, part)).join(', '),
    };
  },

  /** Each yes and no as the answer to "Did you say …?": after it, and over it while it is echoed. */
  async answers({ condition, isSteady }) {
    const row = {};
    for (const hasEcho of [false, true]) {
      const results = [];
      for (const clip of of(condition, 'yes-no')) {
        const call = line.dial({ noise: isSteady ? clip.noise : undefined, hasEcho });
        await call.press(`${spelling}#`);
        await (hasEcho ? call.wait(400) : call.listen());
        await call.play(clip.samples);
        await call.wait(1500);
        results.push([clip.expected.value, call.turns[1]?.speech?.command]);
        if (results.at(-1)[0] !== results.at(-1)[1]) show(clip, call, clip.expected.value);
      }
      const when = hasEcho ? ', over an echo' : '';
      row[`right${when}`] = outOf(
        count(results, ([said, heard]) => said === heard),
        results.length,
      );
      row[`no as yes${when}`] = count(results, ([said, heard]) => said === 'no' && heard === 'yes');
    }
    return row;
  },

  /** Each name begins 400 ms into the greeting, which is echoed. */
  async 'barge-in'({ condition, isSteady }) {
    const calls = [];
    for (const { clip, wanted } of some(requests(condition)).filter(({ clip }) => clip.set === 'name')) {
      const call = line.dial({ noise: isSteady ? clip.noise : undefined, hasEcho: true });
      await call.wait(400 - PADDING_MS);
      await speak(call, clip);
      calls.push({
        stopMs: (call.clearsMs[0] ?? Infinity) - 400,
        isRight: call.turns[0]?.speech?.candidates[0]?.id === wanted.id,
      });
    }
    const stopsMs = calls.map(({ stopMs }) => stopMs);
    return {
      'best candidate right': outOf(
        count(calls, ({ isRight }) => isRight),
        calls.length,
      ),
      'prompt stopped after, ms: median, 95%': [0.5, 0.95].map((part) => percentile(stopsMs, part)).join(', '),
    };
  },

  /** Speech with no name in it, on a line that lists urgent phrases. */
  async strangers({ condition, isSteady }) {
    const calls = [];
    for (const clip of some(of(condition, 'no-name'))) {
      const call = line.dial({ noise: isSteady ? clip.noise : undefined });
      await call.listen();
      await speak(call, clip);
      await call.listen();
      if (call.extension) show(clip, call);
      calls.push(call);
    }
    return {
      'put through': outOf(
        count(calls, ({ extension }) => extension && !['0', URGENT.destination].includes(extension)),
        calls.length,
      ),
      'taken as urgent': count(calls, ({ extension }) => extension === URGENT.destination),
      'asked if urgent': count(
        calls,
        ({ turns }) => turns.at(-1)?.reply.startsWith('Did') && URGENT.phrases.includes(turns.at(-1).speech?.phrase),
      ),
      'asked anything': count(calls, ({ turns }) => turns.at(-1)?.reply.startsWith('Did you say')),
    };
  },
};

for (const part of chosen.length > 0 ? chosen : Object.keys(PARTS)) {
  const rows = {};
  for (const setting of CONDITIONS) rows[setting.label] = await PARTS[part](setting);
  console.log(part);
  console.table(rows);
}
await line.close();
