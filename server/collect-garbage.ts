/** For a thread that has fallen idle. The pages that one collection empties are given back only by the next. */
export function collectGarbage(): void {
  globalThis.gc?.();
  globalThis.gc?.();
}
