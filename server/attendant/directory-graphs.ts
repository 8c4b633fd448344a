import type { Logger } from 'pino';
import type { Directory } from '../directory/directory.js';
import { spokenForms, type Entry } from '../directory/entry.js';
import type { Graphs } from '../recognizer/graphs.js';
import type { GraphBuilder } from '../recognizer/workers/graph-builder.js';

/** One version of the directory. The recognizer's results are indexes into `entries`. */
export interface Snapshot {
  entries: Entry[];
  graphs: Graphs;
}

/** Keeps the recognizer's graphs up with the directory. Changes made during one build share the next. */
export class DirectoryGraphs {
  /** Holds every change made so far, so a new call may have to wait for it. */
  latest: Promise<Snapshot>;

  constructor(directory: Directory, builder: GraphBuilder, log: Logger) {
    const build = async (): Promise<Snapshot> => {
      const entries = directory.all();
      return { entries, graphs: await builder.build(entries.map(spokenForms)) };
    };
    let isQueued = false;
    this.latest = build();
    directory.on('change', () => {
      if (isQueued) return;
      isQueued = true;
      this.latest = this.latest.then((previous) => {
        isQueued = false;
        return build().catch((error: unknown) => {
          log.error(error, 'The changed directory could not be compiled; calls use the one before');
          return previous;
        });
      });
    });
  }
}
