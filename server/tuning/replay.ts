import Type, { type Static } from 'typebox';
import { Label } from '../calls/call-record.js';
import { readTurnAudio, type KeptTurn } from '../calls/kept-audio.js';
import type { Entry } from '../directory/entry.js';
import { fold } from '../directory/names.js';
import { perEntry } from '../directory/per-entry.js';
import type { Recognition } from '../recognizer/recognition.js';
import { Count, entryReference, nullable, Text } from '../schema.js';
import type { Database } from '../store/database.js';
import type { TrialRecognizer } from './trial-recognizer.js';

/** From worst to best. */
const VERDICTS = ['wrong-transfer', 'missed', 'right-after-asking', 'right'] as const;

const Result = Type.Object({
  decision: Text,
  command: nullable(Text),
  best: nullable(Type.Object({ ...entryReference, confidence: Type.Number() }), 'Null when rejected.'),
  verdict: nullable(Type.Enum(VERDICTS), 'Null without a label.'),
});
const Difference = Type.Object({ callId: Text, turn: Count, label: nullable(Label), before: Result, after: Result });

export const Replay = Type.Object({
  turns: Count,
  labelledTurns: Count,
  fixed: Type.Array(Difference),
  broken: Type.Array(Difference),
  changed: Type.Array(Difference, { description: 'Heard differently, with no label to say which is better.' }),
});
export type Replay = Static<typeof Replay>;

/** Decodes kept turns against the directory as it is and as it would be, and lists those that come out differently. */
export async function replay(
  turns: KeptTurn[],
  directories: Record<'current' | 'proposed', Entry[]>,
  { database, trials }: { database: Database; trials: TrialRecognizer },
): Promise<Replay> {
  const report: Replay = { turns: 0, labelledTurns: 0, fixed: [], broken: [], changed: [] };
  if (turns.length === 0) return report;
  const [current, proposed] = [await trials.against(directories.current), await trials.against(directories.proposed)];
  for (const { callId, turn, label } of turns) {
    const samples = await readTurnAudio(database, { callId, turn });
    if (!samples) continue;
    // Someone who was unlisted may be just whom the proposal adds.
    const added = label?.meant === 'unlisted' ? findByName(directories.proposed, label.name) : undefined;
    const wantedId = added?.id ?? label?.entryId ?? null;
    const [before, after] = [
      judge(await current(samples), label, wantedId),
      judge(await proposed(samples), label, wantedId),
    ];
    const gain =
      before.verdict && after.verdict ? VERDICTS.indexOf(after.verdict) - VERDICTS.indexOf(before.verdict) : 0;
    const differs =
      before.decision !== after.decision || before.command !== after.command || before.best?.id !== after.best?.id;
    if (gain !== 0 || differs) {
      report[gain > 0 ? 'fixed' : gain < 0 ? 'broken' : 'changed'].push({ callId, turn, label, before, after });
    }
    report.turns++;
    if (label) report.labelledTurns++;
  }
  return report;
}

function findByName(entries: Entry[], name: string | null): Entry | undefined {
  const wanted = fold(name ?? '');
  return entries.find((entry) => foldedName(entry) === wanted);
}

const foldedName = perEntry(({ name }) => fold(name));

function judge({ decision, command, candidates }: Recognition<Entry>, label: Label | null, wantedId: string | null) {
  const top = decision === 'reject' ? undefined : candidates[0];
  const best = top ? { id: top.entry.id, name: top.entry.name, confidence: top.confidence } : null;
  const verdictOf = ({ meant }: Label): (typeof VERDICTS)[number] => {
    if (best?.id === wantedId) return decision === 'transfer' ? 'right' : 'right-after-asking';
    if (decision === 'transfer') return 'wrong-transfer';
    if (meant === 'operator') return command === 'operator' ? 'right' : 'missed';
    if (wantedId !== null) return 'missed';
    return best ? 'right-after-asking' : 'right';
  };
  return { decision, command, best, verdict: label && verdictOf(label) };
}
