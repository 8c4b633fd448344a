import type { FastifyInstance } from 'fastify';
import { MediaSocket } from '../attendant/media-socket.js';
import { requirePeer } from './authentication.js';
import type { Api, Services } from './services.js';
import { TwilioCalls } from './twilio/twilio-calls.js';
import { twilioWebhooks } from './twilio/webhooks.js';

/** The ways in for calls: /media, and Twilio's webhooks if it is set up. */
export async function mediaRoutes(app: FastifyInstance, services: Services): Promise<void> {
  const { attendant, twilio } = services;
  const twilioCalls = twilio && new TwilioCalls(twilio, services);
  const options = { schema: { hide: true }, websocket: true, onRequest: requirePeer(services) } as const;
  app.get('/media', options, (socket, { peer }) => {
    // eslint-disable-next-line @typescript-eslint/no-unsafe-class-instance-assignment -- ws's one class is declared twice
    const stream = new MediaSocket(socket);
    if (peer.kind === 'twilio') twilioCalls?.serve(stream);
    else attendant.serve(stream, peer);
  });

  if (!twilioCalls) return;
  attendant.needsGateway = false;
  await app.register((api: Api, _options, done) => {
    twilioWebhooks(api, twilioCalls, twilio);
    done();
  });
}
