import { SAMPLE_RATE_HZ } from '../audio/samples.js';
import { readWav } from '../audio/wav.js';
import type { Entry } from '../directory/entry.js';
import type { Decision, Recognition } from '../recognizer/recognition.js';
import type { Clip } from './manifest.js';

export interface SetScore {
  set: string;
  condition: string;
  clips: number;
  /** Clips whose expected id is not in the directory. */
  unlisted: number;
  /**
   * Where an entry is expected: the best candidate is another, with nothing rejected. Where a command is: it was not
   * heard. Otherwise: the clip was not rejected.
   */
  errors: number;
  decisions: Record<Decision, number>;
  /** Transfers with no question to an entry that was not asked for. */
  wrongTransfers: number;
}

export interface Evaluation {
  sets: SetScore[];
  audioSeconds: number;
  /** Everything from samples to decision; reading the files is left out. */
  cpuMsPerAudioSecond: number;
}

export async function evaluate(
  clips: Clip[],
  recognize: (samples: Int16Array) => Promise<Recognition<Entry>>,
): Promise<Evaluation> {
  const sets = new Map<string, SetScore>();
  let audioSeconds = 0;
  let cpuMs = 0;
  for (const { path, set, condition, expected } of clips) {
    const samples = await readWav(path);
    const before = process.cpuUsage();
    const recognition = await recognize(samples);
    const { user, system } = process.cpuUsage(before);
    cpuMs += (user + system) / 1000;
    audioSeconds += samples.length / SAMPLE_RATE_HZ;

    const key = `${condition}\t${set}`;
    const decisions = { transfer: 0, confirm: 0, clarify: 0, reject: 0 };
    const score = sets.get(key) ?? { set, condition, clips: 0, unlisted: 0, errors: 0, decisions, wrongTransfers: 0 };
    sets.set(key, score);
    const isError = !isRight(recognition, expected);
    score.clips++;
    score.decisions[recognition.decision]++;
    if (expected.kind === 'unlisted') score.unlisted++;
    if (isError) score.errors++;
    if (isError && recognition.decision === 'transfer') score.wrongTransfers++;
  }
  return {
    sets: [...sets.values()].sort((a, b) => a.condition.localeCompare(b.condition)),
    audioSeconds,
    cpuMsPerAudioSecond: cpuMs / audioSeconds,
  };
}

function isRight({ candidates, command, decision }: Recognition<Entry>, expected: Clip['expected']): boolean {
  if (expected.kind === 'listed') return candidates[0]?.entry.id === expected.value;
  if (expected.kind === 'command') return command === expected.value;
  return decision === 'reject' && command === null;
}
