import type { Audience } from '../directory/audience.js';
import type { CallPlan } from '../lines/call-plan.js';
import type { Snapshot } from './directory-graphs.js';
import type { LoopCheck } from './loop-guard.js';

/** What is settled as a call begins, and holds to its end. */
export interface Admission {
  snapshot: Snapshot;
  audience: Audience;
  plan: CallPlan;
  loop: LoopCheck;
  keepsAudio: boolean;
}
