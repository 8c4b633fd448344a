import type {
  FastifyBaseLogger,
  FastifyInstance,
  RawReplyDefaultExpression,
  RawRequestDefaultExpression,
  RawServerDefault,
} from 'fastify';
import type { TypeBoxTypeProvider } from '@fastify/type-provider-typebox';
import type { Tickets } from '../access/tickets.js';
import type { TokenStore } from '../access/token-store.js';
import type { Attendant } from '../attendant/attendant.js';
import type { DirectoryGraphs } from '../attendant/directory-graphs.js';
import type { CallLog } from '../calls/call-log.js';
import type { DialPolicy } from '../directory/dial-policy.js';
import type { Directory } from '../directory/directory.js';
import type { Lines } from '../lines/lines.js';
import type { ChangeFeed } from '../store/change-feed.js';
import type { Database } from '../store/database.js';
import type { TrialRecognizer } from '../tuning/trial-recognizer.js';
import type { PromptLibrary } from '../voice/prompt-library.js';
import type { PromptStore } from '../voice/prompt-store.js';
import type { CarrierGrammar } from './carrier-grammar.js';
import type { Jobs } from './jobs.js';
import type { LdapSync } from './ldap-sync.js';
import type { TwilioSettings } from './twilio/settings.js';

export type Api = FastifyInstance<
  RawServerDefault,
  RawRequestDefaultExpression,
  RawReplyDefaultExpression,
  FastifyBaseLogger,
  TypeBoxTypeProvider
>;

export interface Services {
  attendant: Pick<Attendant, 'serve' | 'problem' | 'needsGateway' | 'metrics'>;
  database: Database;
  changes: ChangeFeed;
  directory: Directory;
  dialPolicy: DialPolicy;
  lines: Lines;
  prompts: PromptLibrary;
  promptStore: PromptStore;
  commandPhrases: string[];
  graphs: DirectoryGraphs;
  trials: TrialRecognizer;
  callLog: CallLog;
  grammar: CarrierGrammar;
  jobs: Jobs;
  ldap: LdapSync;
  /** Where the phone system is to send calls. */
  sipAddress: string;
  tokens: TokenStore;
  tickets: Tickets;
  /** The one that this server's own gateway has. Others are issued, and stored with the rest. */
  gatewayToken: string;
  /** Without it, Twilio is refused. */
  twilio?: TwilioSettings;
  log: FastifyBaseLogger;
}
