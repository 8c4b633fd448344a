import type { Migration } from 'kysely';
import * as directoryAndCalls from './001-directory-and-calls.js';
import * as importsReviewAndAccess from './002-imports-review-and-access.js';
import * as linesAndPrompts from './003-lines-and-prompts.js';
import * as sipTracesAndNodes from './004-sip-traces-and-nodes.js';

/**
 * Run in the order of their names. Never change one that has been released: add another, and store a database of the
 * new format in test/fixtures.
 */
export const MIGRATIONS: Record<string, Migration> = {
  '001-directory-and-calls': directoryAndCalls,
  '002-imports-review-and-access': importsReviewAndAccess,
  '003-lines-and-prompts': linesAndPrompts,
  '004-sip-traces-and-nodes': sipTracesAndNodes,
};
