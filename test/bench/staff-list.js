import { dictionary } from 'cmu-pronouncing-dictionary';
import { readDirectoryFile } from '../../dist/directory/directory-file.js';
import { shippedPath } from '../../dist/shipped.js';
import { seededRandom } from './harness.js';

export const sample = await readDirectoryFile(shippedPath('directory/sample.csv'));

/** The sample's first names, with dictionary words for surnames: some common, and one in ten in no dictionary. */
export function staffList(count) {
  const random = seededRandom();
  const words = Object.keys(dictionary).filter((word) => /^[a-z]{5,9}$/.test(word));
  const rows = Array.from({ length: count }, (_, index) => {
    if (index < sample.length) return `${sample[index].id},${sample[index].name},${sample[index].extension},`;
    const first = sample[Math.floor(random() * 222)].name.split(' ')[0];
    const word = words[(Math.floor(random() ** 2 * 15_000) * 7919) % words.length] + (random() < 0.1 ? 'ovu' : '');
    return `s${index},${first} ${word[0].toUpperCase()}${word.slice(1)},${100_000 + index},Team ${index % 90}`;
  });
  return Buffer.from(['id,name,extension,department', ...rows].join('\n'));
}
