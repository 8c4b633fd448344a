import { joinSamples } from '../audio/samples.js';
import type { Directory } from '../directory/directory.js';
import { announcedName } from '../directory/spoken-forms.js';
import { LETTER } from '../voice/prompts.js';
import type { Voice } from '../voice/voice.js';
import type { NamedPrompt } from './dialogue.js';

/** No name holds it. */
const GAP = '\0';

/** A prompt with the entry's recorded name set into it, or else with the name said as the admin would have it. */
export async function speakAbout(
  { entry, wording }: NamedPrompt,
  { voice, directory }: { voice: Pick<Voice, 'speak'>; directory: Directory },
): Promise<Int16Array> {
  const recording = await directory.recordedName(entry.id);
  if (!recording) return voice.speak(wording(announcedName(entry)));
  const speak = async (text = '') => (LETTER.test(text) ? voice.speak(text.trim()) : new Int16Array(0));
  const [before, after] = wording(GAP).split(GAP);
  return joinSamples([await speak(before), recording, await speak(after)]);
}
