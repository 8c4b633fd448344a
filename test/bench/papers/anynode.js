// The anynode paper: the grammar against the anynodes, and task-independent against task-dependent models.
import { GmmModel } from '../../../dist/recognizer/acoustic/gmm/gmm-model.js';
import { PROFILES } from '../../../dist/recognizer/profiles.js';
import { adaptModel } from '../../../dist/tuning/training/adapt.js';
import { alignedFrames, englishModel, makeSystem, printTable, share } from './systems.js';

const SWEEPS = {
  gmm: { sizes: [12, 18, 24], penalties: [50, 100, 150, 200] },
  neural: { sizes: [1, 2, 4], penalties: [0, 8, 12] },
};

const named = (clips) => clips.filter(({ entry }) => entry !== undefined);
const setsOf = (clips) => [...new Set(clips.map(({ set }) => set))];
const errorsBySet = (results) =>
  setsOf(named(results)).map((set) =>
    share(
      results.filter((result) => result.set === set),
      ({ entry, best }) => best?.entry !== entry,
    ),
  );

export async function anynodeTables({ tests, training }) {
  const adaptedTo = async ({ clips }) => new GmmModel({ model: adaptModel(englishModel, await alignedFrames(clips)) });
  // With the grammar answering, the anynodes run just as they do alone, so one pass gives both rows.
  const systems = [
    [{ search: 'fsg' }, { fsg: 'GMM, FSG', anynode: 'GMM, anynode, TI' }],
    [{ profile: { entryEmphasis: 0 } }, { anynode: 'GMM, anynode, TI, first frames not emphasized' }],
    [{ acoustics: await adaptedTo(training.names) }, { anynode: 'GMM, anynode, TD: adapted to synthetic names' }],
    [
      { acoustics: await adaptedTo(training.sentences) },
      { anynode: `GMM, anynode, adapted to ${training.sentences.title} sentences` },
    ],
    [
      { model: 'neural', search: 'fsg' },
      { fsg: 'Neural, FSG', anynode: 'Neural, anynode' },
    ],
  ];
  for (const { title, names, clips } of tests.toReversed()) {
    const rows = [];
    for (const [choices, labels] of systems) {
      const system = await makeSystem(choices);
      const results = Object.fromEntries(Object.keys(labels).map((network) => [network, []]));
      for (const clip of named(clips)) {
        const search = system.search(await system.score(clip), names);
        for (const network in results) results[network].push({ ...clip, best: search.names(network)[0] });
      }
      for (const network in results) rows.push([labels[network], ...errorsBySet(results[network])]);
    }
    const headings = setsOf(named(clips)).map((set) => `${set} (${clips.filter((clip) => clip.set === set).length})`);
    printTable(`${title}: errors with ${names.length} names`, ['System', ...headings], rows);
  }
}

/** On real speech if there is some. A clip is passed over if its best path goes through no name. */
export async function sweepTables({ tests }) {
  const { title, names, clips: all } = tests.at(-1);
  const clips = all.filter((_, index) => index % Math.ceil(all.length / 600) === 0);
  for (const [model, { sizes, penalties }] of Object.entries(SWEEPS)) {
    const { leadingTopN, trailingTopN, entrancePenalty } = PROFILES[model];
    const points = [
      ...sizes.flatMap((leading) => sizes.map((trailing) => [leading, trailing, entrancePenalty])),
      ...penalties.map((penalty) => [leadingTopN, trailingTopN, penalty]),
    ];
    const systems = await Promise.all(
      points.map(([leadingTopN, trailingTopN, entrancePenalty]) =>
        makeSystem({ model, leadingTopN, trailingTopN, entrancePenalty }),
      ),
    );
    const results = points.map(() => []);
    for (const clip of clips) {
      const scores = await systems[0].score(clip);
      systems.forEach((system, point) =>
        results[point].push({ ...clip, best: system.search(scores, names).names('anynode')[0] }),
      );
    }
    const isSpotted = ({ best }) => best?.lead > 0;
    const rows = results.map((own, point) => [
      ...points[point],
      ...errorsBySet(own),
      share(named(own), (result) => !isSpotted(result)),
      share(
        own.filter(({ entry }) => entry === undefined),
        isSpotted,
      ),
    ]);
    const headings = ['N1', 'N2', 'Penalty', ...setsOf(named(clips)), 'Names passed over', 'Spotted in no-name'];
    printTable(`${title}: anynode settings, ${model} model`, headings, rows);
  }
}
