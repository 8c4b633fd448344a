import { workerData } from 'piscina';
import { loadPhonetics } from '../acoustic/load.js';
import { buildGraphs, type Graphs, type GraphSource } from '../graphs.js';
import type { RecognizerSettings } from '../settings.js';

const settings = workerData as RecognizerSettings;
const phonetics = await loadPhonetics(settings);

export default function build(source: GraphSource): Graphs {
  return buildGraphs(source, phonetics, settings);
}
