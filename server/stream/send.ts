import type { WebSocket } from 'ws';

/** More than a minute of audio: a peer this far behind is as good as gone. */
export const MAX_BACKLOG_BYTES = 2 * 1024 * 1024;

export function sendJson(socket: WebSocket, message: object): void {
  if (socket.bufferedAmount > MAX_BACKLOG_BYTES) socket.terminate();
  else if (socket.readyState === socket.OPEN) socket.send(JSON.stringify(message));
}
