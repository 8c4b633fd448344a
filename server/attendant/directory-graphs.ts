import { createHash } from 'node:crypto';
import type { Logger } from 'pino';
import { within } from '../deadline.js';
import type { Directory } from '../directory/directory.js';
import type { Entry } from '../directory/entry.js';
import { vocabularyOf, type Vocabulary } from '../directory/vocabulary.js';
import type { Graphs } from '../recognizer/graphs.js';
import type { GraphBuilder } from '../recognizer/workers/graph-builder.js';

/** Well under the time after which a gateway refuses the call. */
const MAX_CALL_WAIT_MS = 4000;

/** One version of the directory. The recognizer's results are indexes into `entries`. */
export interface Snapshot {
  version: number;
  entries: Entry[];
  graphs: Graphs;
}

/** Keeps the recognizer's graphs up with the directory. Changes made during one build share the next. */
export class DirectoryGraphs {
  /** Holds every change made so far, so a new call may have to wait for it. */
  latest: Promise<Snapshot>;
  /** For when the builder's grammars have changed. */
  readonly rebuild: () => Promise<Snapshot>;
  #lastBuilt: Promise<Snapshot>;

  constructor(directory: Directory, builder: GraphBuilder, log: Logger) {
    let buildGraphs = unlessUnchanged(builder);
    const build = async (): Promise<Snapshot> => {
      const [version, entries] = [directory.version, directory.all()];
      return { version, entries, graphs: await buildGraphs(await vocabularyOf(entries)) };
    };
    let isQueued = false;
    this.latest = this.#lastBuilt = build();
    const queueBuild = () => {
      if (isQueued) return;
      isQueued = true;
      this.latest = this.latest.then(async (previous) => {
        isQueued = false;
        const built = await build().catch((error: unknown) => {
          log.error(error, 'The changed directory could not be compiled; calls use the one before');
          return previous;
        });
        return (this.#lastBuilt = Promise.resolve(built));
      });
    };
    directory.on('change', queueBuild);
    this.rebuild = () => {
      buildGraphs = unlessUnchanged(builder);
      queueBuild();
      return this.latest;
    };
  }

  /** The latest, unless it is so slow in coming that the caller is better served by the one before. */
  async forCall(): Promise<Snapshot> {
    return (await within<Snapshot | null>(MAX_CALL_WAIT_MS, this.latest, () => null)) ?? this.#lastBuilt;
  }
}

/** Most changes, such as a new extension, leave what callers may say as it was. */
function unlessUnchanged(builder: GraphBuilder): (vocabulary: Vocabulary) => Promise<Graphs> {
  let last: { digest: string; graphs: Graphs } | undefined;
  return async (vocabulary) => {
    const digest = createHash('sha256').update(JSON.stringify(vocabulary)).digest('base64');
    if (last?.digest !== digest) last = { digest, graphs: await builder.build(vocabulary.spokenForms, vocabulary) };
    return last.graphs;
  };
}
