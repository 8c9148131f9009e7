import { execFileSync } from 'node:child_process';
import { it } from 'node:test';
import { expect } from 'chai';
import fc from 'fast-check';
import { webmLength } from '../../src/gateway/apis/openai/webm.js';
import { startGateway, TRANSCRIPTIONS, whole } from './exchange.js';

const live = execFileSync(
  'ffmpeg',
  '-v error -f lavfi -i anoisesrc=d=11.5:seed=1 -c:a libopus -b:a 128k -f webm -live 1 -'.split(' '),
);

it('charges a live WebM by its real length', async (test) => {
  const models = { m: { provider: 'open', price: { per_audio_minute: 0.6 } } };
  const { exchange } = await startGateway(test, { models });
  const { charge } = await exchange(TRANSCRIPTIONS, { file: new Blob([live]) }, whole({ text: 'Hi' }));
  expect(charge).to.equal('0.12');
});

it('leaves a second recording that was appended to be judged by its size', () => {
  expect(webmLength(Buffer.concat([live, live])).unreadBytes).to.equal(live.length);
});

it('reads a cut or damaged WebM as a length or as nothing', () => {
  const sound = fc.property(fc.nat(5000), fc.nat(5000), fc.nat(255), (length, at, byte) => {
    const bytes = Uint8Array.from(live.subarray(0, length));
    bytes[at] = byte;
    const read = webmLength(bytes);
    return read === undefined || (read.seconds > 0 && read.unreadBytes <= length);
  });
  fc.assert(sound, { seed: 15, numRuns: 500 });
});
