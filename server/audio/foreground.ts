import { FRAME_MS } from './samples.js';

/** Talk this far under the caller's own vowels is someone else's. */
const UNDER_CALLER_DB = 15;
/** The hum of a room is the level that a quarter of this stretch stays under. */
const ROOM_FRAMES = 8000 / FRAME_MS;
const MIN_ROOM_FRAMES = 1000 / FRAME_MS;
const FRAMES_A_MEASURE = 10;
/** Babble is often the first of these above its hum, and seldom the second. */
const OVER_ROOM_DB = { often: 6, seldom: 11 };
/** A level counts once it has lasted this long, so that a click sets none. */
const RUN_FRAMES = 3;
/** The first of the quiet may be the caller's own last syllable. */
const FADING_FRAMES = 400 / FRAME_MS;
/** To stop a prompt, a sound must come this close to the caller's last words. */
const NEAR_CALLER_DB = 12;
/** A caller who has shouted need not go on shouting. */
const USUAL_SPEECH_DB = -18;

/** Tells the caller from the talk behind them, which is as uneven as speech, by its being quieter. */
export class Foreground {
  readonly #roomFramesDb: number[] = [];
  readonly #runDb: number[] = [];
  #roomFrameCount = 0;
  #roomDb = -Infinity;
  #backgroundDb = -Infinity;
  #callerDb = -Infinity;
  #loudestDb = -Infinity;
  #quietDb: number[] = [];

  /** Since the caller was last near their own level. */
  get quietMs(): number {
    return this.#quietDb.length * FRAME_MS;
  }

  /** Whether anything in this turn has been louder than the room gets. */
  get standsOut(): boolean {
    return this.#loudestDb > this.#roomDb + OVER_ROOM_DB.seldom;
  }

  /** Whether all that has been heard lately is too quiet to be the caller. */
  get isUnderCaller(): boolean {
    const latestDb = this.#quietDb.slice(-FADING_FRAMES);
    return latestDb.length > 0 && Math.max(...latestDb) <= this.#loudestDb - UNDER_CALLER_DB;
  }

  /** Sound no louder than this is not the caller. To stop a prompt, it must be about as loud as they were before. */
  barDb(isOverPrompt: boolean): number {
    const callerBarDb = isOverPrompt ? this.#callerDb - NEAR_CALLER_DB : -Infinity;
    return Math.max(this.#roomDb + OVER_ROOM_DB.often, this.#backgroundDb, callerBarDb);
  }

  /** The caller's own speech is left out of the room, once there is enough else to go by. */
  add(frameDb: number, isCallers: boolean): void {
    const room = this.#roomFramesDb;
    if (!isCallers || room.length < MIN_ROOM_FRAMES) {
      if (room.push(frameDb) > ROOM_FRAMES) room.shift();
      // Sorting is most of what a quiet frame costs.
      const isDue = room.length < MIN_ROOM_FRAMES || ++this.#roomFrameCount % FRAMES_A_MEASURE === 0;
      if (isDue) this.#roomDb = Float32Array.from(room).sort()[room.length >> 2]!;
    }
    if (this.#runDb.push(frameDb) > RUN_FRAMES) this.#runDb.shift();
    const runDb = Math.min(...this.#runDb);
    this.#loudestDb = Math.max(this.#loudestDb, runDb);
    if (runDb > Math.max(this.#loudestDb - UNDER_CALLER_DB, this.#roomDb + OVER_ROOM_DB.seldom)) this.#quietDb = [];
    else this.#quietDb.push(runDb);
  }

  /** The caller is speaking, though no louder than the room gets. */
  noteSpeech(): void {
    this.#quietDb = [];
  }

  /** Takes the loudest of this turn for the caller. */
  learnCaller(): void {
    this.#callerDb = Math.min(this.#loudestDb, USUAL_SPEECH_DB);
  }

  /** Takes what has been heard since the caller stopped for background, so that the like of it starts no turn. */
  learnBackground(): void {
    this.#backgroundDb = Math.min(Math.max(...this.#quietDb.slice(FADING_FRAMES)), this.#loudestDb - UNDER_CALLER_DB);
  }

  /** Its first frames have been added already. */
  startSound(): void {
    this.#loudestDb = Math.min(...this.#runDb);
    this.#quietDb = [];
  }
}
