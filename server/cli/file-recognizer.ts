import { readDirectoryFile } from '../directory/directory-file.js';
import { spokenForms } from '../directory/spoken-forms.js';
import { loadNeuralModel } from '../recognizer/acoustic/neural/neural-model.js';
import { loadGrammars } from '../recognizer/grammar/load-grammars.js';
import { buildGraphs } from '../recognizer/graphs.js';
import { withEntries } from '../recognizer/recognition.js';
import { Recognizer } from '../recognizer/recognizer.js';
import type { RecognizerSettings } from '../recognizer/settings.js';
import { readSettings, recognizerSettings } from './settings.js';

export interface RecognizerOptions {
  directory: string;
  search?: RecognizerSettings['search'];
  json?: boolean;
}

/** The recognizer of a live call, with the same settings, against a directory file. */
export async function openFileRecognizer(options: RecognizerOptions) {
  const environment = readSettings();
  const settings = recognizerSettings({ ...environment, SEARCH: options.search ?? environment.SEARCH });
  const entries = await readDirectoryFile(options.directory);
  const graphs = buildGraphs({
    spokenForms: entries.map(spokenForms),
    grammars: await loadGrammars(environment.GRAMMAR_DIR),
    entrancePenalty: settings.entrancePenalty,
  });
  const recognizer = new Recognizer(await loadNeuralModel(), graphs, settings);
  return {
    entries,
    recognize: async (samples: Int16Array) => withEntries(await recognizer.recognizeClip(samples), entries),
  };
}
