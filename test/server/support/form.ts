import type { Sent } from './client.js';

export type Part = readonly [field: string, content: string | Buffer, file?: string];

/** An upload to `/ingest`, written by hand because FormData mends the names that tests need to send. */
export function uploadOf(parts: readonly Part[], end = '--edge--\r\n'): Sent {
  const chunks = parts.flatMap(([field, content, file]) => {
    const name = file ? `; filename="${file.replaceAll('\\', '\\\\')}"` : '';
    return [`--edge\r\nContent-Disposition: form-data; name="${field}"${name}\r\n\r\n`, content, '\r\n'];
  });
  return {
    path: '/ingest',
    headers: { 'content-type': 'multipart/form-data; boundary=edge' },
    body: Buffer.concat([...chunks, end].map((chunk) => Buffer.from(chunk))),
  };
}
