/** The work's result, or what `otherwise` gives or throws if that takes too long. The work itself goes on. */
export async function within<Result>(limitMs: number, work: Promise<Result>, otherwise: () => Result): Promise<Result> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise((resolve) => (timer = setTimeout(resolve, limitMs))).then(otherwise);
  try {
    return await Promise.race([work, late]);
  } finally {
    clearTimeout(timer);
  }
}

/** For work that we can do without: resolves when it has ended, even in failure, or when the time is up. */
export async function waitAtMost(limitMs: number, work: Promise<unknown>): Promise<void> {
  await within(limitMs, work, () => undefined).catch(() => undefined);
}
