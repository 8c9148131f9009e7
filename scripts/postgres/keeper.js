// Stops and removes a cluster when standard input closes, which it does however its owner ends.
import { rmSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { runProgram } from './programs.js';

const cluster = JSON.parse(process.argv[2]);
await text(process.stdin);
runProgram(cluster, 'pg_ctl', ['stop', '--pgdata=data', '--mode=immediate', '--wait']);
rmSync(cluster.folder, { recursive: true, force: true, maxRetries: 5 });
