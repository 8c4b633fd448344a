import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { InputError } from '../../../errors.js';
import { shippedPath } from '../../../shipped.js';
import { usesFillers, type RecognizerSettings } from '../../settings.js';
import { readModelFolder, type SphinxModel } from './sphinx/model-folder.js';

/** The models that come with the package `soundswallower`, which a setting can give by these names. */
const BUNDLED_MODELS = ['en-us', 'fr-fr'];
const SHIPPED_FILLERS = { filler: 'models/fillers', garbage: 'models/garbage' };

export interface GmmModels {
  model: SphinxModel;
  /** Only for the searches that use them. */
  fillers: SphinxModel | undefined;
}

export async function loadGmmModels(settings: RecognizerSettings): Promise<GmmModels> {
  const { modelFolder = 'en-us', search, fillerFolder } = settings;
  const bundle = dirname(createRequire(import.meta.url).resolve('soundswallower'));
  const model = await readModelFolder(
    BUNDLED_MODELS.includes(modelFolder) ? join(bundle, 'model', modelFolder) : modelFolder,
  );
  if (!usesFillers(search)) return { model, fillers: undefined };

  const fillers = await readModelFolder(fillerFolder ?? shippedPath(SHIPPED_FILLERS[search]));
  if (!isDeepStrictEqual([fillers.features, fillers.projection], [model.features, model.projection])) {
    throw new InputError(
      `Cannot use ${join(fillers.folder, 'feat.params')}: it describes other features than ${model.folder} does. ` +
        `Make a folder for this model with "putthrough train ${search === 'filler' ? 'fillers' : 'garbage'}".`,
    );
  }
  return { model, fillers };
}
