import { createHash } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { join } from 'node:path';
import type { Logger } from 'pino';
import Type, { type Static } from 'typebox';
import type { Directory } from '../directory/directory.js';
import { vocabularyOf } from '../directory/vocabulary.js';
import { InputError, messageOf, StaleError } from '../errors.js';
import { readUserText } from '../files.js';
import { parseJsgf } from '../recognizer/grammar/jsgf-parser.js';
import { GrammarError } from '../recognizer/grammar/jsgf-tokens.js';
import { expandRequests, REQUEST_FILE, type Grammars } from '../recognizer/grammar/load-grammars.js';
import type { WordGraph } from '../recognizer/search/word-graph.js';
import type { RecognizerSettings } from '../recognizer/settings.js';
import { GraphBuilder } from '../recognizer/workers/graph-builder.js';
import { Count, Text } from '../schema.js';
import { audit } from '../store/audit-trail.js';
import type { Database } from '../store/database.js';
import { StoredCopy } from '../store/stored-copy.js';
import { readStoredSetting, writeStoredSetting } from '../store/stored-settings.js';
import { MINUTE_MS } from '../time.js';

const SETTING = 'request-grammar';
/** Each is one more search of the whole directory in every turn. */
const MAX_NAME_COPIES = 8;
const BUILD_LIMIT_MS = MINUTE_MS;

export const GrammarText = Type.Object({
  text: Text,
  isEdited: Type.Boolean({ description: 'False while it is request.jsgf in PUTTHROUGH_GRAMMAR_DIR.' }),
  etag: Text,
});
type GrammarText = Static<typeof GrammarText>;

export const GrammarFault = Type.Object({ line: Count, message: Text });
type GrammarFault = Static<typeof GrammarFault>;

interface Parts {
  /** The very object that the graph builders hold. Its `request` is replaced. */
  grammars: Grammars;
  directory: Directory;
  recognizer: RecognizerSettings;
  log: Logger;
}

/** The grammar of the words around a name: the file's, until an admin saves another in the database. */
export class CarrierGrammar extends EventEmitter<{ change: [] }> {
  readonly #parts: Parts;
  readonly #file: { text: string; request: WordGraph };
  readonly #saved: StoredCopy<string | null>;

  private constructor(parts: Parts, fileText: string, saved: StoredCopy<string | null>) {
    super();
    this.#parts = parts;
    this.#file = { text: fileText, request: parts.grammars.request };
    this.#saved = saved.on('change', this.#useSaved.bind(this));
    this.#useSaved();
  }

  static async open(database: Database, folder: string, parts: Parts): Promise<CarrierGrammar> {
    const readSaved = async (moment: Database) => (await readStoredSetting(moment, SETTING)) as string | null;
    const saved = await StoredCopy.open(database, 'grammar', readSaved);
    return new CarrierGrammar(parts, await readUserText(join(folder, REQUEST_FILE)), saved);
  }

  refresh(): Promise<void> {
    return this.#saved.refresh();
  }

  read(): GrammarText {
    const saved = this.#saved.value;
    const text = saved ?? this.#file.text;
    return { text, isEdited: saved !== null, etag: `"${createHash('sha256').update(text).digest('base64url')}"` };
  }

  /** Null goes back to the file. */
  async save(actor: string, text: string | null, etag?: string): Promise<GrammarText> {
    const fault = text !== null && findGrammarFault(text);
    if (fault) throw new InputError(`Line ${fault.line}: ${fault.message}`, 'text');
    if (text !== null) await this.#tryBuilding(expand(text));
    await this.#saved.change(async (transaction) => {
      const before = this.read();
      if (etag !== undefined && etag !== before.etag) throw new StaleError('The grammar has changed since it was read');
      await writeStoredSetting(transaction, SETTING, text);
      const details = { from: before.text, to: text ?? this.#file.text };
      await audit(transaction, actor, { action: 'grammar.change', details });
    });
    return this.read();
  }

  #useSaved(): void {
    const text = this.#saved.value;
    const fault = text !== null && findGrammarFault(text);
    // The server must start, or the grammar could not be mended.
    if (fault) this.#parts.log.error(fault, `The saved grammar cannot be used; calls use ${REQUEST_FILE}`);
    this.#parts.grammars.request = text === null || fault ? this.#file.request : expand(text);
    this.emit('change');
  }

  /** On a thread of its own. A saved grammar that could not be built would keep the server from starting. */
  async #tryBuilding(request: WordGraph): Promise<void> {
    const { grammars, directory, recognizer } = this.#parts;
    const vocabulary = await vocabularyOf(directory.all());
    const builder = new GraphBuilder({ ...grammars, request }, recognizer);
    const deadline = setTimeout(() => void builder.close(), BUILD_LIMIT_MS);
    try {
      await builder.build(vocabulary.spokenForms, vocabulary);
    } catch (error) {
      throw new InputError(`The grammar could not be built, so make it smaller. ${messageOf(error)}`, 'text');
    } finally {
      clearTimeout(deadline);
      await builder.close();
    }
  }
}

/** The first mistake, or null. */
export function findGrammarFault(text: string): GrammarFault | null {
  try {
    const copies = expand(text).arcs.filter(({ speech }) => speech.kind === 'name').length;
    if (copies <= MAX_NAME_COPIES) return null;
    const advice = 'Gather the words that follow it into one rule';
    return { line: 1, message: `<name> has ${copies} different endings, and may have ${MAX_NAME_COPIES}. ${advice}` };
  } catch (error) {
    if (error instanceof GrammarError) return { line: error.line, message: error.problem };
    throw error;
  }
}

function expand(text: string): WordGraph {
  return expandRequests(parseJsgf(text, REQUEST_FILE));
}
