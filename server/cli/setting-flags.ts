import { InvalidArgumentError, type Command } from 'commander';
import { CHECKS, MODELS, SEARCHES } from '../recognizer/settings.js';
import { PREFIX, SETTINGS } from './settings.js';

type Flags = Partial<Record<keyof typeof SETTINGS, string>>;

export const MODEL_FLAGS: Flags = {
  MODEL_DIR: 'for gmm, a Sphinx model folder, or en-us or fr-fr',
  DICTIONARY: "for gmm, a Sphinx dictionary in the model's phones",
  GRAMMAR_DIR: 'the folder of request.jsgf and commands.jsgf',
};

export const RECOGNIZER_FLAGS: Flags = {
  MODEL: `the acoustic model: ${MODELS.join(', ')}`,
  ...MODEL_FLAGS,
  SEARCH: `the network that answers: ${SEARCHES.join(', ')}`,
  FILLER_DIR: 'trained fillers or a garbage model, in place of those that ship',
  ANYNODE_N1: 'how many of the best units the leading anynode averages',
  ANYNODE_N2: 'the same for the trailing anynode',
  ENTRANCE_PENALTY: 'what a path pays to start a name',
  WORD_PENALTY: 'what a path pays for each filler',
  CHECKS: `reject by degree of match or of stability: ${CHECKS.join(', ')}`,
  DM_THRESHOLD: 'the highest degree of match that passes',
  DS_THRESHOLD: 'the lowest degree of stability that passes',
};

/** A flag such as --model-dir sets PUTTHROUGH_MODEL_DIR, and so reaches the processes that `serve` starts too. */
export function withSettingFlags(command: Command, flags: Flags): Command {
  for (const [name, description] of Object.entries(flags)) {
    const { format } = SETTINGS[name as keyof Flags];
    command.option(`--${name.toLowerCase().replaceAll('_', '-')} <value>`, description, (text) => {
      if (format.parse(text) === undefined) throw new InvalidArgumentError(`It must be ${format.expected}.`);
      return (process.env[PREFIX + name] = text);
    });
  }
  return command;
}
