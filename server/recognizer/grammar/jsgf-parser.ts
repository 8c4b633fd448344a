import { spokenWords } from '../../lexicon/words.js';
import { GrammarError, tokenize, type Token } from './jsgf-tokens.js';

const MAX_NESTING = 50;
const MAX_WORD_LENGTH = 200;

export type Expansion =
  | { kind: 'words'; text: string }
  | { kind: 'reference'; rule: string; line: number }
  | { kind: 'sequence'; parts: Expansion[] }
  | { kind: 'alternatives'; options: { weight: number; expansion: Expansion }[] }
  | { kind: 'optional' | 'repeat'; expansion: Expansion };

export interface Rule {
  isPublic: boolean;
  line: number;
  expansion: Expansion;
}

export interface Grammar {
  path: string;
  rules: Map<string, Rule>;
}

const BUILT_IN_RULES = ['name', 'anynode', 'NULL', 'VOID'];

/** Parses the JSpeech Grammar Format. `path` names the source in errors. */
export function parseJsgf(source: string, path: string): Grammar {
  return new Parser(tokenize(source, path), path).parseGrammar();
}

class Parser {
  readonly #tokens: Token[];
  readonly #path: string;
  readonly #references: Token[] = [];
  #position = 0;

  constructor(tokens: Token[], path: string) {
    this.#tokens = tokens;
    this.#path = path;
  }

  parseGrammar(): Grammar {
    if (this.#take('word', 'grammar')) {
      if (!this.#take('word')) this.#failExpecting("the grammar's name");
      this.#expect(';');
    }
    const rules = new Map<string, Rule>();
    while (this.#next.kind !== 'end') {
      if (this.#next.text === 'import') this.#fail('import is not supported: copy the rules into this file');
      const isPublic = Boolean(this.#take('word', 'public'));
      const name = this.#take('rule') ?? this.#failExpecting('a rule such as <greeting> = hello;');
      if (BUILT_IN_RULES.includes(name.text)) this.#fail(`<${name.text}> is built in and cannot be defined`, name);
      if (rules.has(name.text)) this.#fail(`<${name.text}> is defined twice`, name);
      this.#expect('=');
      rules.set(name.text, { isPublic, line: name.line, expansion: this.#parseAlternatives(0) });
      if (this.#next.text === '=') this.#fail('a rule starts here, but the one before it does not end in ";"');
      this.#expect(';');
    }
    const unknown = this.#references.find(({ text }) => !rules.has(text) && !BUILT_IN_RULES.includes(text));
    if (unknown) this.#fail(`<${unknown.text}> is not defined`, unknown);
    return { path: this.#path, rules };
  }

  #parseAlternatives(depth: number): Expansion {
    if (depth > MAX_NESTING) this.#fail(`brackets are nested more than ${MAX_NESTING} deep`);
    const isWeighted = this.#next.kind === 'weight';
    const options = [];
    do {
      if (isWeighted !== (this.#next.kind === 'weight')) this.#fail('give every alternative a weight, or none');
      options.push({ weight: isWeighted ? this.#parseWeight() : 1, expansion: this.#parseSequence(depth) });
    } while (this.#take('symbol', '|'));
    if (options.every(({ weight }) => weight === 0)) this.#fail('at least one weight must be above zero');
    return options.length === 1 ? options[0]!.expansion : { kind: 'alternatives', options };
  }

  #parseWeight(): number {
    const token = this.#take('weight')!;
    const weight = Number(token.text.replace(/f$/i, ''));
    if (!Number.isFinite(weight) || weight < 0) this.#fail(`the weight /${token.text}/ is not a number from 0`, token);
    return weight;
  }

  #parseSequence(depth: number): Expansion {
    const parts: Expansion[] = [];
    for (let part; (part = this.#parsePart(depth));) {
      if (this.#take('symbol', '+')) part = { kind: 'repeat', expansion: part } as const;
      else if (this.#take('symbol', '*'))
        part = { kind: 'optional', expansion: { kind: 'repeat', expansion: part } } as const;
      parts.push(part);
    }
    if (parts.length === 0) this.#failExpecting('a word, a <rule> or a bracket');
    return { kind: 'sequence', parts };
  }

  #parsePart(depth: number): Expansion | undefined {
    const token = this.#next;
    if (this.#take('word')) {
      if (token.text.length > MAX_WORD_LENGTH) this.#fail(`a word is longer than ${MAX_WORD_LENGTH} characters`, token);
      if (spokenWords(token.text).length === 0) this.#fail(`"${token.text}" cannot be spoken`, token);
      return { kind: 'words', text: token.text };
    }
    if (this.#take('rule')) {
      this.#references.push(token);
      return { kind: 'reference', rule: token.text, line: token.line };
    }
    if (!this.#take('symbol', '(') && !this.#take('symbol', '[')) return undefined;
    const expansion = this.#parseAlternatives(depth + 1);
    const closing = token.text === '(' ? ')' : ']';
    if (!this.#take('symbol', closing)) this.#fail(`"${token.text}" is not closed by "${closing}"`, token);
    return token.text === '(' ? expansion : { kind: 'optional', expansion };
  }

  get #next(): Token {
    return this.#tokens[this.#position]!;
  }

  #take(kind: Token['kind'], text = this.#next.text): Token | undefined {
    return this.#next.kind === kind && this.#next.text === text ? this.#tokens[this.#position++] : undefined;
  }

  #expect(symbol: string): void {
    if (!this.#take('symbol', symbol)) this.#failExpecting(`"${symbol}"`);
  }

  #failExpecting(expected: string): never {
    const found = this.#next.kind === 'end' ? 'the end of the file' : `"${this.#next.text}"`;
    this.#fail(`expected ${expected} but found ${found}`);
  }

  #fail(problem: string, { line } = this.#next): never {
    throw new GrammarError(this.#path, line, problem);
  }
}
