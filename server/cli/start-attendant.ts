import type { Logger } from 'pino';
import { Tickets } from '../access/tickets.js';
import { ensureTokenFile } from '../access/tokens.js';
import { addressRanges } from '../address-ranges.js';
import { buildApp } from '../api/app.js';
import { CarrierGrammar } from '../api/carrier-grammar.js';
import { Jobs } from '../api/jobs.js';
import { LdapSync } from '../api/ldap-sync.js';
import type { Services } from '../api/services.js';
import { Attendant } from '../attendant/attendant.js';
import { DirectoryGraphs } from '../attendant/directory-graphs.js';
import { PhraseGraphs } from '../attendant/phrase-graphs.js';
import { InputError, messageOf } from '../errors.js';
import { loadPhonetics } from '../recognizer/acoustic/load.js';
import { loadGrammars } from '../recognizer/grammar/load-grammars.js';
import { DecoderPool } from '../recognizer/workers/decoder-pool.js';
import { GraphBuilder } from '../recognizer/workers/graph-builder.js';
import { commandPhrases } from '../tuning/command-phrases.js';
import { TrialRecognizer } from '../tuning/trial-recognizer.js';
import { Voice } from '../voice/voice.js';
import { collectWhenIdle } from './collect-when-idle.js';
import { databaseLocation, prepareDataFolder } from './data-folder.js';
import { openStores } from './open-stores.js';
import {
  adminToken,
  adminTokenPath,
  dialPolicy,
  gatewayToken,
  ldapServer,
  recognizerSettings,
  sipAddress,
  type Settings,
} from './settings.js';
import { startChores } from './start-chores.js';
import { loadPromptSet, loadSpeaker, startPrompts } from './start-voice.js';
import { twilioSettings } from './twilio-settings.js';

export async function startAttendant(settings: Settings, log: Logger): Promise<{ close(): Promise<void> }> {
  const gateway = gatewayToken(settings);
  const givenAdminToken = adminToken(settings);
  const twilio = twilioSettings(settings);
  const ldapSource = ldapServer(settings);
  const grammars = await loadGrammars(settings.GRAMMAR_DIR);
  const promptSet = await loadPromptSet(settings);
  const speaker = await loadSpeaker(settings);
  const recognizer = recognizerSettings(settings);
  // A folder or dictionary at fault is reported here, in plain words, and not as the crash of a thread.
  if (recognizer.model === 'gmm') await loadPhonetics(recognizer);
  await prepareDataFolder(settings);
  const { stores, privacy, closeStores } = await openStores(settings, log);
  const { changes, database, directory, lines, promptStore, tokens } = stores;
  const admin = givenAdminToken ?? (await ensureTokenFile(adminTokenPath(settings)));
  if (!(await tokens.adoptFirstToken(admin)))
    log.warn('The first admin token is revoked; set or make a new one to use it');
  const jobs = new Jobs(databaseLocation(settings));
  const grammar = await CarrierGrammar.open(database, settings.GRAMMAR_DIR, { grammars, directory, recognizer, log });
  changes.follow('grammar', grammar);

  const makeBuilder = () => new GraphBuilder(grammars, recognizer);
  const makeDecoders = () => new DecoderPool(recognizer, log);
  const makeVoice = (role: 'caller' | 'attendant') => new Voice(role === 'caller' ? 'rms' : speaker);
  const trials = new TrialRecognizer({ makeBuilder, makeDecoders, makeVoice });
  const builder = makeBuilder();
  const graphs = new DirectoryGraphs(directory, builder, log);
  grammar.on('change', () => void graphs.rebuild());
  const phrases = new PhraseGraphs(builder);
  const prepareExtensions = async () => phrases.extensionsOf((await graphs.latest).entries);
  directory.on('change', () => void prepareExtensions());
  const decoders = makeDecoders();
  const voice = makeVoice('attendant');
  const prompts = startPrompts(promptSet, { promptStore, lines, voice }, log);
  const internalLines = new Set<string>(settings.INTERNAL_LINES);
  const internalTrunks = addressRanges(settings.INTERNAL_TRUNKS);
  const shared = { ...stores, graphs, prompts, log, dialPolicy: dialPolicy(settings) };
  const keepsAudio = () => changes.catchUpIfQuick().then(() => privacy.value.keepAudio);
  const attendant = new Attendant({
    ...shared,
    builder,
    decoders,
    phrases,
    keepsAudio,
    isInternal: (to, sourceAddress) => internalLines.has(to) || internalTrunks.check(sourceAddress),
    now: () => new Date(),
  });
  const services: Services = {
    ...shared,
    attendant,
    trials,
    jobs,
    ldap: new LdapSync(ldapSource, jobs, database),
    grammar,
    sipAddress: sipAddress(settings),
    tickets: new Tickets(database),
    gatewayToken: gateway,
    twilio,
    commandPhrases: commandPhrases(grammars),
  };
  const starts = [
    buildApp(services),
    prepareExtensions(),
    decoders.start(settings.DECODER_THREADS),
    // A word that no dictionary has, so that all that the voice needs is loaded.
    voice.speak('Putthrough').catch(explain('The voice cannot speak')),
  ] as const;
  // A fault waits for the rest: to exit while a thread is inside ONNX Runtime would abort the process.
  await Promise.allSettled(starts);
  const [app] = await Promise.all(starts);
  await app
    .listen({ host: settings.HTTP_HOST, port: settings.HTTP_PORT })
    .catch(explain('Cannot listen on PUTTHROUGH_HTTP_PORT'));
  // Only now: had the port been taken, the open calls and the token would have been a running server's.
  if (await tokens.dropFirstTokensOtherThan(admin)) log.warn('The first admin token has changed; the old one is void');
  const chores = await startChores(services, settings, log);
  collectWhenIdle(chores, () => attendant.isIdle);
  log.info({ entries: directory.all().length }, 'Attendant started');

  return {
    async close() {
      await attendant.drain(settings.DRAIN_SECONDS * 1000);
      chores.close();
      await Promise.all([app.close(), attendant.close()]);
      await Promise.all([
        decoders.close(),
        builder.close(),
        voice.close(),
        trials.close(),
        jobs.close(),
        closeStores(),
      ]);
    },
  };
}

function explain(what: string): (error: unknown) => never {
  return (error) => {
    throw new InputError(`${what}: ${messageOf(error)}`);
  };
}
