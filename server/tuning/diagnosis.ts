import Type, { type Static } from 'typebox';
import { Speech, type CallSummary } from '../calls/call-record.js';
import { findWithheldReason, THE_PUBLIC, type WithheldReason } from '../directory/audience.js';
import type { StoredEntry } from '../directory/entry-store.js';
import { Count, Text } from '../schema.js';
import { FINDING_KINDS, type Finding } from './health.js';

export const Diagnosis = Type.Object({
  reasons: Type.Array(
    Type.Object({
      kind: Type.Enum([
        'hidden',
        'internal',
        'other-line',
        'sample',
        ...FINDING_KINDS,
        'not-recognized',
        'transfers-fail',
        'missed',
      ]),
      message: Text,
    }),
    { description: 'Empty if nothing is known to be in the way.' },
  ),
  spokenForms: Type.Array(Type.Object({ text: Text, phones: Type.Array(Text) })),
  syntheticTrial: Speech,
  recentCalls: Type.Object({ calls: Count, answered: Count, failedTransfers: Count, labelledMisses: Count }),
});
export type Diagnosis = Static<typeof Diagnosis>;

const WITHHELD_MESSAGES: Record<Exclude<WithheldReason, 'removed'>, string> = {
  hidden: 'It is hidden, so no caller is offered it.',
  internal: 'It is internal, so it is offered only on internal lines and trunks.',
  'other-line': 'It is outside the departments or sites that the line offers.',
  sample: 'It is from the sample, so it is offered only to calls from this machine.',
};

export interface Evidence extends Pick<Diagnosis, 'spokenForms' | 'syntheticTrial'> {
  findings: Finding[];
  /** The latest in which the entry was heard, dialled or meant. */
  calls: CallSummary[];
}

/** Answers "why can't callers reach this person?". */
export function diagnose(stored: StoredEntry, { findings, calls, spokenForms, syntheticTrial }: Evidence): Diagnosis {
  const { id } = stored.entry;
  const reasons: Diagnosis['reasons'] = findings.map(({ kind, message }) => ({ kind, message }));
  const withheld = findWithheldReason(stored, THE_PUBLIC);
  if (withheld && withheld !== 'removed') reasons.unshift({ kind: withheld, message: WITHHELD_MESSAGES[withheld] });

  const { decision, command, candidates } = syntheticTrial;
  const offered = { transfer: 1, confirm: 1, clarify: 3, reject: 0 }[decision];
  if (!candidates.slice(0, offered).some((candidate) => candidate.id === id)) {
    const heard = command ?? (decision === 'reject' ? 'no name' : candidates[0]!.name);
    reasons.push({ kind: 'not-recognized', message: `In a synthetic voice, its name was taken for: ${heard}.` });
  }

  const transfersOf = ({ transfers }: CallSummary) => transfers.filter(({ entry }) => entry?.id === id);
  const transfers = calls.flatMap(transfersOf);
  const failures = transfers.filter(({ result }) => result !== 'answered' && result !== 'handed-off');
  const misses = calls.filter((call) => call.label?.entryId === id && transfersOf(call).length === 0);
  if (failures[0]) {
    const { extension, result, sipStatus } = failures[0];
    const latest = `The latest, to ${extension}: ${result}${sipStatus === null ? '' : `, SIP ${sipStatus}`}.`;
    reasons.push({
      kind: 'transfers-fail',
      message: `${failures.length} of ${transfers.length} recent transfers failed. ${latest}`,
    });
  }
  if (misses[0]) {
    const message = `Reviewers found callers who asked for it in vain: ${misses.length}, the latest in call ${misses[0].id}.`;
    reasons.push({ kind: 'missed', message });
  }
  const answered = transfers.length - failures.length;
  const recentCalls = {
    calls: calls.length,
    answered,
    failedTransfers: failures.length,
    labelledMisses: misses.length,
  };
  return { reasons, spokenForms, syntheticTrial, recentCalls };
}
