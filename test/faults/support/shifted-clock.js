// Loaded into a program with --import. Its wall clock is ahead by the milliseconds in the file DRILL_CLOCK.
import { readFileSync } from 'node:fs';

const realNow = Date.now;
Date.now = () => realNow() + Number(readFileSync(process.env.DRILL_CLOCK, 'utf8'));
