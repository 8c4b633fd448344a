import { InputError } from '../../errors.js';

const MAX_CHARACTERS = 1_000_000;

export class GrammarError extends InputError {
  readonly line: number;
  readonly problem: string;

  constructor(path: string, line: number, problem: string) {
    super(`${path}:${line}: ${problem}`);
    this.line = line;
    this.problem = problem;
  }
}

export interface Token {
  kind: 'word' | 'rule' | 'weight' | 'symbol' | 'end';
  text: string;
  line: number;
}

/** Comments, tags and the header mean nothing to the search. JSGF 1.0, sections 2 to 4. */
const TOKEN = new RegExp(
  [
    /\s+|\/\/.*|\/\*[^]*?\*\/|\{(?:\\.|[^}\\\n])*\}|#JSGF[^;\n]*;/,
    /<(?<rule>[^<>\s]+)>/,
    /\/(?<weight>[^/*\n]+)\//,
    /(?<symbol>[=;|*+()[\]])/,
    /"(?<quoted>[^"\n]*)"/,
    /(?<word>[^\s=;|*+()[\]<>{}/"#]+)/,
  ]
    .map((pattern) => pattern.source)
    .join('|'),
  'y',
);

export function tokenize(source: string, path: string): Token[] {
  if (source.length > MAX_CHARACTERS)
    throw new GrammarError(path, 1, `the file is longer than ${MAX_CHARACTERS} characters`);
  const text = source.replace(/\r\n?/g, '\n');
  const tokens: Token[] = [];
  let line = 1;
  for (let offset = 0; offset < text.length;) {
    TOKEN.lastIndex = offset;
    const match = TOKEN.exec(text);
    if (!match) {
      const rest = text.slice(offset, offset + 20).split('\n')[0]!;
      throw new GrammarError(path, line, `"${rest}" is never closed, or does not belong here`);
    }
    const { rule, weight, symbol, quoted, word = quoted } = match.groups as Partial<Record<string, string>>;
    if (rule) tokens.push({ kind: 'rule', text: rule, line });
    if (weight) tokens.push({ kind: 'weight', text: weight, line });
    if (symbol) tokens.push({ kind: 'symbol', text: symbol, line });
    if (word) tokens.push({ kind: 'word', text: word, line });
    line += match[0].split('\n').length - 1;
    offset += match[0].length;
  }
  return [...tokens, { kind: 'end', text: '', line: tokens.at(-1)?.line ?? 1 }];
}
