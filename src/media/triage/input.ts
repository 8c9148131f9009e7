import { constants, open } from 'node:fs/promises';
import { resolve } from 'node:path';

// Containers that hold their own data. A playlist would make ffmpeg read the files that it names.
const FORMATS = 'aac,aiff,amr,asf,avi,caf,flac,flv,matroska,mov,mp3,mpegts,ogg,w64,wav';

/** The prefix keeps a name from being read as an option or a protocol. */
export function inputArguments(file: string): string[] {
  return ['-protocol_whitelist', 'file', '-format_whitelist', FORMATS, '-i', `file:${resolve(file)}`];
}

/**
 * ffmpeg fails alike on a bad file and on one that it cannot open, and only the first means that the file is
 * corrupt.
 */
export async function assertReadable(file: string): Promise<void> {
  // Opening a named pipe would otherwise wait for a writer.
  const handle = await open(file, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const stats = await handle.stat();
    if (stats.isFile()) return;
    const code = stats.isDirectory() ? 'EISDIR' : 'EINVAL';
    throw Object.assign(new Error(`${code}: not a regular file, open '${file}'`), {
      code,
      syscall: 'open',
      path: file,
    });
  } finally {
    await handle.close();
  }
}
