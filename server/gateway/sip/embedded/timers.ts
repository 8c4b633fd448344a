/** RFC 3261 section 17.1.1.1: the round-trip estimate, and the longest wait between retransmissions. */
const T1_MS = 500;
export const T2_MS = 4000;
/** Timers B, D, F, H and J. */
export const TRANSACTION_MS = 64 * T1_MS;

/** A timer that does not keep the process alive; the sockets do that. Returns a function that stops it. */
export function after(delayMs: number, action: () => void): () => void {
  const timer = setTimeout(action, delayMs).unref();
  return () => {
    clearTimeout(timer);
  };
}

/** Calls `resend` after T1, and then at doubling intervals. Returns a function that stops it. */
export function retransmit(resend: () => void, maxIntervalMs: number, firstIntervalMs = T1_MS): () => void {
  let stop: () => void;
  const schedule = (intervalMs: number) => {
    stop = after(intervalMs, () => {
      schedule(Math.min(2 * intervalMs, maxIntervalMs));
      resend();
    });
  };
  schedule(firstIntervalMs);
  return () => {
    stop();
  };
}
