import { existsSync } from 'node:fs';
import { join } from 'node:path';
import Type from 'typebox';
import Value from 'typebox/value';
import { InputError } from '../../../errors.js';
import { DictionaryLanguage, readDictionary } from '../../../lexicon/dictionary-language.js';
import { byIpa, ENGLISH_IPA } from '../../../lexicon/ipa.js';
import { Lexicon } from '../../../lexicon/lexicon.js';
import { PHONES, type Phone } from '../../../lexicon/phones.js';
import { englishLexicon } from '../../../lexicon/pronounce.js';
import { parseModelFile, type SphinxModel } from './sphinx/model-folder.js';

/** A model with CMUdict's phones needs no dictionary. Any other takes the one given, or `dict.txt` in its folder. */
export async function lexiconFor(model: SphinxModel, dictionaryFile: string | undefined): Promise<Lexicon> {
  const phones = model.definition.phones.map(({ name }) => name);
  const isEnglish = PHONES.every((phone) => phones.includes(phone));
  if (isEnglish && dictionaryFile === undefined) return englishLexicon;

  const path = dictionaryFile ?? join(model.folder, 'dict.txt');
  if (dictionaryFile === undefined && !existsSync(path)) {
    throw new InputError(`${model.folder} is not an English model and has no dict.txt: set PUTTHROUGH_DICTIONARY`);
  }
  const ipa = isEnglish ? ENGLISH_IPA : await readIpa(model.folder, phones);
  return new Lexicon(new DictionaryLanguage(await readDictionary(path, phones), byIpa(ipa)));
}

async function readIpa(folder: string, phones: Phone[]): Promise<Record<Phone, string>> {
  if (!existsSync(join(folder, 'phoneset.json'))) return {};
  return parseModelFile(folder, 'phoneset.json', (bytes) => {
    const table: unknown = JSON.parse(bytes.toString());
    if (!Value.Check(Type.Record(Type.String(), Type.String()), table)) throw new Error('it must map phones to IPA');
    const unknown = Object.keys(table).find((phone) => !phones.includes(phone));
    if (unknown !== undefined) throw new Error(`the model has no phone "${unknown}"`);
    return table;
  });
}
