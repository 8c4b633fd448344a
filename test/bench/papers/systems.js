// Runs the product's own searches, and reads what one network found before any other has a say.
import { loadAcousticModel, loadPhonetics } from '../../../dist/recognizer/acoustic/load.js';
import { loadGmmModels } from '../../../dist/recognizer/acoustic/gmm/load-models.js';
import { pronounce } from '../../../dist/lexicon/pronounce.js';
import { loadGrammars } from '../../../dist/recognizer/grammar/load-grammars.js';
import { buildGraphs } from '../../../dist/recognizer/graphs.js';
import { PROFILES } from '../../../dist/recognizer/profiles.js';
import { withDefaults } from '../../../dist/recognizer/settings.js';
import { speechOf } from '../../../dist/recognizer/turn-audio.js';
import { TurnSearch } from '../../../dist/recognizer/turn-search.js';
import { shippedPath } from '../../../dist/shipped.js';
import { Aligner } from '../../../dist/tuning/training/aligner.js';

const shippedGrammars = await loadGrammars(shippedPath('grammars'));
export const { model: englishModel } = await loadGmmModels(withDefaults({ model: 'gmm' }));

/** `choices` are the product's settings. `acoustics`, `profile` and `request` replace parts that have no setting. */
export async function makeSystem({ acoustics, profile, request, ...choices }) {
  const settings = withDefaults({ model: 'gmm', ...choices });
  const [phonetics, model] = [await loadPhonetics(settings), acoustics ?? (await loadAcousticModel(settings))];
  const grammars = { ...shippedGrammars, ...(request && { request }) };
  const graphsByNames = new Map();
  return {
    score({ samples }) {
      const turn = model.startTurn();
      turn.push(speechOf(samples));
      return turn.settle();
    },
    search(scores, names) {
      const spokenForms = names.map((name) => [name]);
      if (!graphsByNames.has(names))
        graphsByNames.set(names, buildGraphs({ spokenForms, grammars }, phonetics, settings));
      return new TurnSearch(scores, graphsByNames.get(names), settings, { ...PROFILES[settings.model], ...profile });
    },
  };
}

/** Cuts a directory into small ones. Gives for a clip the one that holds its name, and one that does not. */
export function smallDirectories(names, size) {
  const count = Math.floor(names.length / size);
  const directories = Array.from({ length: count }, (_, first) => names.filter((_, entry) => entry % count === first));
  return ({ entry }, index) => ({
    own: entry === undefined ? undefined : directories[entry % count],
    other: directories[((entry ?? index) + 1) % count],
  });
}

export async function alignedFrames(clips) {
  const aligner = new Aligner(englishModel, pronounce);
  const frames = [];
  for (const { samples, text } of clips) frames.push(await aligner.alignText(samples, text));
  return frames.flat();
}

export const percent = (count, total) => `${((100 * count) / total).toFixed(1)}%`;
export const share = (items, test) => percent(items.filter(test).length, items.length);

export function printTable(title, headings, rows) {
  const line = (cells) => `| ${cells.join(' | ')} |`;
  console.log(['', `### ${title}`, '', line(headings), line(headings.map(() => '---')), ...rows.map(line)].join('\n'));
}
