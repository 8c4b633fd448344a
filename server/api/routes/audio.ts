import Type from 'typebox';
import { spellingsOf } from '../../calls/caller-numbers.js';
import { listKeptTurns } from '../../calls/kept-audio.js';
import { changePrivacy, eraseCaller, expire, Privacy, readPrivacy } from '../../calls/privacy.js';
import { trustClock } from '../../calls/retention-clock.js';
import { planEdits } from '../../directory/edits.js';
import { NotFoundError } from '../../errors.js';
import { Count } from '../../schema.js';
import { audit } from '../../store/audit-trail.js';
import { exportManifest } from '../../tuning/manifest-export.js';
import { replay, Replay } from '../../tuning/replay.js';
import { FOR_REVIEWERS } from '../authentication.js';
import { Changes, MAX_BULK_BYTES, toEdits } from '../entry-view.js';
import { keptAudioOf, TurnParameters } from '../kept-turn.js';
import type { Api, Services } from '../services.js';
import { asDownload, exactly, fileOf, NoContent, optional, sendWav } from '../shapes.js';

const DEFAULT_REPLAY_TURNS = 200;
const MAX_REPLAY_TURNS = 2000;
const MAX_EXPORTED_TURNS = 10_000;

/** Kept audio, what is done with it, and how long anything is kept. */
export function audioRoutes(api: Api, services: Services): void {
  const { callLog, database, dialPolicy, directory, jobs } = services;

  api.get(
    '/calls/:id/turns/:turn/audio',
    {
      config: FOR_REVIEWERS,
      schema: { summary: 'Listen to a turn', params: TurnParameters, response: { 200: fileOf('audio/wav') } },
    },
    async ({ params: { id, turn }, user }, reply) => {
      const samples = await keptAudioOf(database, id, turn);
      await audit(database, user.name, { action: 'audio.listen', subject: id, details: { turn } });
      return sendWav(reply, samples);
    },
  );

  const limit = optional(Type.Integer({ minimum: 1, maximum: MAX_REPLAY_TURNS, default: DEFAULT_REPLAY_TURNS }));
  api.post(
    '/replays',
    {
      config: FOR_REVIEWERS,
      bodyLimit: MAX_BULK_BYTES,
      schema: {
        summary: 'See what changes would fix and break, without making them',
        body: exactly({ changes: Changes, limit }),
        response: { 200: Replay },
      },
    },
    async ({ body, user }) => {
      const current = directory.all();
      const changes = new Map(
        planEdits(toEdits(body.changes), (id) => directory.find(id)).map(({ id, after }) => [id, after]),
      );
      const proposed = [
        ...current.filter(({ id }) => !changes.has(id)),
        ...[...changes.values()].flatMap((after) => after?.entry ?? []),
      ];
      const turns = await listKeptTurns(database, { limit: body.limit ?? DEFAULT_REPLAY_TURNS, labelledOnly: false });
      await audit(database, user.name, { action: 'audio.replay', details: { turns: turns.length } });
      return replay(turns, { current, proposed }, services);
    },
  );

  api.get(
    '/exports/manifest',
    {
      schema: { summary: 'Export the labelled turns for eval and train', response: { 200: fileOf('application/zip') } },
    },
    async ({ user }, reply) => {
      const turns = await listKeptTurns(database, { limit: MAX_EXPORTED_TURNS, labelledOnly: true });
      if (turns.length === 0) throw new NotFoundError('No labelled call has audio. Keep audio, and label some calls');
      const directoryCsv = Buffer.from(await jobs.run('exportDirectory', 'csv'));
      await audit(database, user.name, { action: 'audio.export', details: { turns: turns.length } });
      return asDownload(reply, 'application/zip', 'labelled-turns.zip').send(
        exportManifest(database, turns, directoryCsv),
      );
    },
  );

  const response = { 200: Privacy };
  api.get(
    '/privacy',
    { config: FOR_REVIEWERS, schema: { summary: 'See what is kept, and for how long', response } },
    () => readPrivacy(database),
  );
  api.patch(
    '/privacy',
    {
      schema: {
        summary: 'Change what is kept, and for how long',
        body: exactly(Type.Partial(Privacy).properties),
        response,
      },
    },
    ({ body, user }) => changePrivacy(database, user.name, body),
  );

  // The number is in the body, since proxies log URLs.
  const Erasure = exactly({ from: Type.String({ minLength: 1, maxLength: 256 }) });
  api.post(
    '/erasures',
    {
      schema: {
        summary: "Erase all of one caller's calls and audio",
        body: Erasure,
        response: { 200: Type.Object({ calls: Count }) },
      },
    },
    async ({ body, user }) => {
      await callLog.flush();
      return { calls: await eraseCaller(database, user.name, spellingsOf(body.from, dialPolicy.country)) };
    },
  );

  api.post(
    '/expiries',
    {
      schema: {
        summary: "Delete what is past its time by the server's clock, even if that has leapt",
        response: { 204: NoContent },
      },
    },
    async ({ user }, reply) => {
      await expire(database, user.name, await trustClock(database));
      return reply.code(204).send();
    },
  );
}
