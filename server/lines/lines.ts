import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { isDeepStrictEqual } from 'node:util';
import { parsePhoneNumberFromString, type CountryCode } from 'libphonenumber-js/max';
import { ConflictError, NotFoundError } from '../errors.js';
import { checkEtag } from '../etag.js';
import { audit } from '../store/audit-trail.js';
import type { Database } from '../store/database.js';
import { StoredCopy } from '../store/stored-copy.js';
import { planCall, type CallPlan } from './call-plan.js';
import { checkLine, type DialCheck } from './check-line.js';
import { DEFAULT_LINE_ID, LINE_DEFAULTS, MAX_LINES, type Line } from './line.js';

export interface StoredLine {
  line: Line;
  version: number;
}

export interface LineRules {
  country: CountryCode;
  /** For the lines that name none. */
  operator: string;
  findDialBar: DialCheck;
}

interface Target {
  id: string;
  /** With it, the change is made only to the line as the admin last saw it. */
  etag?: string;
}

interface Index {
  byId: Map<string, StoredLine>;
  byNumber: Map<string, Line>;
}

/** The lines, kept in memory so that no call waits for the database. */
export class Lines extends EventEmitter<{ change: [] }> {
  readonly #copy: StoredCopy<Index>;
  readonly #rules: LineRules;

  private constructor(copy: StoredCopy<Index>, rules: LineRules) {
    super();
    this.#copy = copy.on('change', () => this.emit('change'));
    this.#rules = rules;
  }

  static async open(database: Database, rules: LineRules): Promise<Lines> {
    return new Lines(await StoredCopy.open(database, 'lines', (moment) => readIndex(moment, rules.country)), rules);
  }

  refresh(): Promise<void> {
    return this.#copy.refresh();
  }

  all(): StoredLine[] {
    return [...this.#copy.value.byId.values()];
  }

  get(id: string): StoredLine {
    const stored = this.#copy.value.byId.get(id);
    if (!stored) throw new NotFoundError(`No line has the id ${id}`);
    return stored;
  }

  forNumber(dialled: string): Line {
    return this.#copy.value.byNumber.get(keyOf(dialled, this.#rules.country)) ?? this.get(DEFAULT_LINE_ID).line;
  }

  plan(line: Line, time: Date): CallPlan {
    return planCall(line, time, this.#rules.operator);
  }

  add(actor: string, fields: Partial<Line> & Pick<Line, 'name'>): Promise<StoredLine> {
    return this.#copy.change(async (transaction) => {
      const line = { id: randomUUID(), ...LINE_DEFAULTS, ...fields };
      const { byId } = this.#copy.value;
      if (byId.has(line.id)) throw new ConflictError(`A line with the id ${line.id} already exists`, 'id');
      if (byId.size >= MAX_LINES) throw new ConflictError(`There can be at most ${MAX_LINES} lines`);
      this.#check(line, undefined);
      await transaction
        .insertInto('lines')
        .values({ id: line.id, version: 1, line_json: JSON.stringify(line) })
        .execute();
      await audit(transaction, actor, { action: 'line.add', subject: line.id, details: line });
      return { line, version: 1 };
    });
  }

  /** Sets the fields that are given. */
  update(actor: string, target: Target, fields: Partial<Line>): Promise<StoredLine> {
    return this.#copy.change(async (transaction) => {
      const before = this.#asSeen(target);
      const [line, version] = [{ ...before.line, ...fields }, before.version + 1];
      if (line.id !== target.id) throw new ConflictError("A line's id cannot be changed", 'id');
      this.#check(line, before.line);
      await transaction
        .updateTable('lines')
        .set({ version, line_json: JSON.stringify(line) })
        .where('id', '=', line.id)
        .execute();
      const changes = (Object.keys(line) as (keyof Line)[])
        .filter((field) => !isDeepStrictEqual(before.line[field], line[field]))
        .map((field) => [field, { from: before.line[field], to: line[field] }] as const);
      await audit(transaction, actor, {
        action: 'line.change',
        subject: line.id,
        details: Object.fromEntries(changes),
      });
      return { line, version };
    });
  }

  remove(actor: string, target: Target): Promise<void> {
    return this.#copy.change(async (transaction) => {
      const { line } = this.#asSeen(target);
      if (line.id === DEFAULT_LINE_ID) throw new ConflictError('The default line cannot be removed');
      await transaction.deleteFrom('lines').where('id', '=', line.id).execute();
      await audit(transaction, actor, { action: 'line.remove', subject: line.id, details: line });
    });
  }

  #asSeen({ id, etag }: Target): StoredLine {
    const stored = this.get(id);
    checkEtag(etag, stored, `The line ${id}`);
    return stored;
  }

  #check(line: Line, before: Line | undefined): void {
    checkLine(line, before, this.#rules.findDialBar);
    for (const number of line.numbers) {
      const { id, name } = this.forNumber(number);
      if (id === line.id || id === DEFAULT_LINE_ID) continue;
      throw new ConflictError(`The number ${number} belongs to the line "${name}"`, 'numbers');
    }
  }
}

async function readIndex(database: Database, country: CountryCode): Promise<Index> {
  const rows = await database.selectFrom('lines').selectAll().orderBy('id').execute();
  const stored = rows.map(({ id, version, line_json }) => {
    return { version, line: { id, ...LINE_DEFAULTS, ...(JSON.parse(line_json) as Pick<Line, 'name'>) } };
  });
  return {
    byId: new Map(stored.map((one) => [one.line.id, one])),
    byNumber: new Map(stored.flatMap(({ line }) => line.numbers.map((number) => [keyOf(number, country), line]))),
  };
}

/** A trunk may write one phone number in national or international form, and an admin with spaces and brackets. */
function keyOf(dialled: string, country: CountryCode): string {
  const number = parsePhoneNumberFromString(dialled, { defaultCountry: country, extract: false });
  return number?.isPossible() ? number.number : dialled.replace(/\s/g, '').toLowerCase();
}
