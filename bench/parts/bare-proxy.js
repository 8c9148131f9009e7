// A proxy that only passes bytes on. With "parse" it also does the least that a gateway must: read the JSON and set the model.
import { createServer } from 'node:http';
import { Agent } from 'undici';

const [origin, parses] = process.argv.slice(2);
const agent = new Agent();
const headers = { 'content-type': 'application/json' };

const withModel = (bytes) => JSON.stringify({ ...JSON.parse(bytes.toString()), model: 'model-0' });

const server = createServer((request, response) => {
  const chunks = [];
  request.on('data', (chunk) => chunks.push(chunk));
  request.on('end', async () => {
    const bytes = Buffer.concat(chunks.splice(0));
    const body = parses ? withModel(bytes) : bytes;
    const reply = await agent.request({ origin, path: request.url, method: 'POST', headers, body });
    response.writeHead(reply.statusCode, { 'content-type': reply.headers['content-type'] });
    reply.body.on('error', () => response.destroy()).pipe(response);
  });
});
server.listen(0, '127.0.0.1', () => console.log(`listening on http://127.0.0.1:${server.address().port}`));
