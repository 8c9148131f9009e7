// The least that any gateway must do: take a request, and pass it and its reply on.
import { createServer } from 'node:http';
import { Pool } from 'undici';

const provider = new Pool(process.argv[2]);
const server = createServer((request, response) => {
  const chunks = [];
  request.on('data', (chunk) => chunks.push(chunk));
  request.on('end', () => {
    const call = {
      method: 'POST',
      path: request.url,
      headers: { 'content-type': 'application/json' },
      body: Buffer.concat(chunks),
    };
    provider
      .stream(call, ({ statusCode, headers }) => response.writeHead(statusCode, headers))
      .catch(() => response.destroy());
  });
});
server.listen(0, '127.0.0.1', () => console.log(`listening on http://127.0.0.1:${server.address().port}`));
