// Whole calls over SIP and RTP against `putthrough serve`, from this one process. Linux only.
// Usage: npm run bench:load -- MANIFEST DIRECTORY_CSV [--rate 15] [--seconds 60] [--set sentence|name]
//   --ring 2500            how long the person who was asked for takes to answer, in ms
//   --overload RATE        then that many calls a second, and then the first rate again
//   --loss 0.05 --jitter 60  of the callers' RTP, in all but the unloaded calls
//   --unloaded-rate 2      last, each recording once more at this rate, to compare with; 0 for none
//   --soak CALLS           instead: that many calls through /media, faster than real time
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { outOf, percentile } from './conversation/recordings.js';
import { api, SIP, withServer } from './harness.js';
import { countCalls, placeCall } from './load/caller.js';
import { describeCpu, watchProcesses } from './load/processes.js';
import { readRequests } from './load/requests.js';
import { openSipCaller } from './load/sip-caller.js';
import { soak } from './load/soak.js';

const SETTLE_MS = 3000;
const DEFAULTS = {
  rate: 15,
  seconds: 60,
  ring: 2500,
  overload: 0,
  loss: 0,
  jitter: 0,
  'unloaded-rate': 2,
  soak: 0,
  set: 'sentence',
};

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: Object.fromEntries(
    Object.entries(DEFAULTS).map(([name, value]) => [name, { type: 'string', default: String(value) }]),
  ),
});
const [manifest, directoryFile] = positionals;
if (!directoryFile) throw new Error('Give a manifest and a directory; the top of this file lists the options');
const requests = await readRequests(manifest, directoryFile, values.set);
const sum = (calls, field) => calls.reduce((total, call) => total + call[field], 0);

/** Resolves when the last has been dialled, so that the next phase can follow with no gap. */
async function dialAll(sip, processes, { name, rate, list, line }) {
  const phase = { name, calls: [], atOnce: 0, memoryMb: 0 };
  const startMs = performance.now();
  for (const [index, request] of list.entries()) {
    await sleep(Math.max(0, startMs + (1000 * index) / rate - performance.now()));
    phase.calls.push(placeCall(sip, request, line));
    phase.atOnce = Math.max(phase.atOnce, countCalls());
    if (index % Math.ceil(rate) === 0) phase.memoryMb = Math.max(phase.memoryMb, processes.memoryMb());
  }
  return phase;
}

/** As the benchmarks of files count it: the best candidate of the request is not who was asked for. */
async function isMisheard({ sipCallId, request }) {
  const [summary] = (await api(`calls?sipCallId=${sipCallId}`)).calls;
  const turns = summary ? (await api(`calls/${summary.id}`)).turns : [];
  return turns.find(({ speech }) => speech)?.speech.candidates[0]?.id !== request.wanted.id;
}

async function summarize({ calls: pending, atOnce }) {
  const all = await Promise.all(pending);
  const calls = all.filter(({ status }) => status === 200);
  for (const call of calls) call.isMisheard = await isMisheard(call);
  const count = (holds) => outOf(calls.filter(holds).length, calls.length);
  const spread = (field) => {
    const figures = calls.map((call) => Math.round(call[field]));
    return `${percentile(figures, 0.5)} / ${percentile(figures, 0.95)}`;
  };
  const percent = (share) => `${(100 * share).toFixed(2)}%`;
  return {
    'calls placed': all.length,
    'refused with 503': all.filter(({ status }) => status === 503).length,
    'not answered in 15 s': all.filter(({ status }) => status === 408).length,
    'failed otherwise': all.filter(({ status }) => ![200, 408, 503].includes(status)).length,
    'most at once': atOnce,
    'mean length, s': Number((sum(calls, 'lengthMs') / calls.length / 1000).toFixed(1)),
    'ringing, ms (median / 95%)': spread('ringMs'),
    'reply after the name, ms': spread('afterNameMs'),
    'reply after the last word, ms': spread('afterSpeechMs'),
    'packets heard within 20 ms': percent(sum(calls, 'packetsOnTime') / sum(calls, 'packets')),
    "load maker's own sent within 20 ms": percent(1 - sum(calls, 'sentLate') / sum(calls, 'sentCount')),
    misheard: count((call) => call.isMisheard),
    'put through to the right entry': count(({ extension, request }) => extension === request.wanted.extension),
  };
}

async function measureLoad(processes) {
  const sip = await openSipCaller(SIP, Number(values.ring));
  const line = { loss: Number(values.loss), jitterMs: Number(values.jitter) };
  const [rate, overload, unloadedRate] = [values.rate, values.overload, values['unloaded-rate']].map(Number);
  const rates = { load: rate, ...(overload && { overload, recovery: rate }) };
  const [idleMb, cpuBefore] = [processes.memoryMb(), processes.cpuMs()];
  const phases = [];
  let count = 0;
  for (const [name, rate] of Object.entries(rates)) {
    const list = Array.from({ length: rate * values.seconds }, () => requests[count++ % requests.length]);
    phases.push(await dialAll(sip, processes, { name, rate, list, line }));
  }
  const calls = await Promise.all(phases.flatMap((phase) => phase.calls));
  const served = calls.filter(({ status }) => status === 200).length;
  const cpu = describeCpu(cpuBefore, processes.cpuMs(), served);
  // Last, so that the load has met a server with no name's speech cached.
  const list = requests.slice(0, count);
  if (unloadedRate) phases.push(await dialAll(sip, processes, { name: 'unloaded', rate: unloadedRate, list }));
  await Promise.all(phases.at(-1).calls);
  sip.close();

  const table = {};
  for (const phase of phases) {
    for (const [row, figure] of Object.entries(await summarize(phase))) (table[row] ??= {})[phase.name] = figure;
  }
  console.table(table);
  console.log(cpu);
  const [{ memoryMb, atOnce }] = phases;
  const eachMb = ((memoryMb - idleMb) / atOnce).toFixed(2);
  console.log(`Memory: ${idleMb.toFixed(0)} MB idle, ${memoryMb.toFixed(0)} MB under load, ${eachMb} MB more a call`);
}

await withServer({ SEED_FILE: directoryFile, LOG_LEVEL: 'error' }, async ({ pid }) => {
  await sleep(SETTLE_MS);
  const processes = watchProcesses(pid);
  await (Number(values.soak) ? soak(Number(values.soak), requests, processes) : measureLoad(processes));
});
